import type { Problem } from '../diagnostic/problem.js';
import { formatPath, type Path } from '../json/value.js';
import type { Mismatch } from '../match/match.js';
import type { YamlDocument } from '../yaml/document.js';

/** A problem that knows its place in the story, but not yet the line and column of that. */
export interface Failure extends Problem {
  readonly at?: Path;
  readonly part?: 'key' | 'value';
}

/** `root` is where the expectation stands in its document. */
export function failuresOf(mismatches: readonly Mismatch[], root: Path, sent?: string): Failure[] {
  return mismatches.map(({ at, path, ...problem }) => ({
    ...problem,
    path: formatPath(path) || undefined,
    sent,
    at: [...root, ...at],
    part: problem.code === 'missing-key' ? 'key' : 'value',
  }));
}

export function locateAll(
  document: YamlDocument,
  failures: readonly Failure[],
): Promise<Problem[]> {
  return Promise.all(
    failures.map(async ({ at, part, ...problem }) =>
      at ? { ...problem, position: await document.locate(at, part) } : problem,
    ),
  );
}
