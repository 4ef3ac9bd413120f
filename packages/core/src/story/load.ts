import { clip } from '../diagnostic/describe.js';
import { AssayError, type Problem } from '../diagnostic/problem.js';
import { isMap } from '../json/tagged.js';
import { loadMatchers } from '../match/compile.js';
import { methodOf, summarise } from '../protocol/message.js';
import { Complaints } from '../yaml/complaints.js';
import type { YamlDocument } from '../yaml/document.js';
import { readYamlFile } from '../yaml/read.js';
import type { Case } from './case.js';
import { inputsOf, readClassic, type Classic } from './classic.js';
import type { StoryFile } from './find.js';
import { isIgnoredKey, readHeading } from './heading.js';
import { Reading, describeTree } from './reading.js';

export interface Story extends StoryFile {
  readonly cases: readonly Case[];
}

/** Reads and checks every file. Rejects with every mistake in them. */
export async function loadStories(
  files: readonly StoryFile[],
): Promise<{ stories: Story[]; warnings: Problem[] }> {
  const [errors, warnings] = [new Complaints(), new Complaints()];
  const unreadable: Problem[] = [];
  const stories: Story[] = [];
  for (const file of files) {
    const { documents, problems } = await readYamlFile(file.path, file.shownAs);
    unreadable.push(...problems);
    await loadMatchers(new Set(documents.flatMap(({ tags }) => [...tags])));
    stories.push({ ...file, cases: readCases(documents, errors, warnings) });
  }
  if (unreadable.length + errors.count > 0) {
    const order = new Map(files.map(({ shownAs }, index) => [shownAs, index]));
    const rank = ({ position }: Problem): number =>
      position
        ? (order.get(position.file) ?? 0) * 2 ** 25 + position.line
        : Number.MAX_SAFE_INTEGER;
    const problems = [...unreadable, ...(await errors.located())];
    throw new AssayError(
      'input',
      problems.sort((a, b) => rank(a) - rank(b)),
    );
  }
  return { stories, warnings: await warnings.located() };
}

function readCases(
  documents: readonly YamlDocument[],
  errors: Complaints,
  warnings: Complaints,
): Case[] {
  const cases: Case[] = [];
  /** The cases that made the story's own handshake. */
  let handshake: Case[] = [];
  let modern = false;
  for (const document of documents) {
    const reading = new Reading(document, errors, warnings);
    const map = document.value;
    if (!isMap(map)) {
      const message = `a case is a map, but this is ${describeTree(map)}`;
      const hint = 'write one case per document, with a line of --- between them';
      reading.refuse([], { code: 'invalid-case', message, hint });
      continue;
    }
    if (Object.keys(map).every((key) => isIgnoredKey(key) || key === 'description')) continue;

    const heading = readHeading(map, reading);
    const body = readClassic(map, reading);
    if (body.opens) modern = body.opens === 'modern';
    const needs = modern || body.opens ? [] : handshake;
    const made: Case = {
      ...heading,
      name: heading.name ?? nameOf(body),
      document,
      body,
      needs,
      modern,
    };
    cases.push(made);
    if (body.opens === 'legacy') handshake = [made];
    else if (
      needs.length === 1 &&
      inputsOf(body).some(({ message }) => methodOf(message) === 'notifications/initialized')
    ) {
      handshake = [...handshake, made];
    }
  }
  return cases;
}

function nameOf(body: Classic): string {
  const [first] = inputsOf(body);
  return first ? clip(summarise(first.message), 60) : 'unnamed case';
}
