import { describe } from '../diagnostic/describe.js';
import type { Problem } from '../diagnostic/problem.js';
import { Tagged, type Tree } from '../json/tagged.js';
import type { Json, Path } from '../json/value.js';
import { compileExpected, type Expected } from '../match/compile.js';
import type { Complaints } from '../yaml/complaints.js';
import type { YamlDocument } from '../yaml/document.js';

export function describeTree(tree: Tree | undefined): string {
  if (tree instanceof Tagged) return `!!${tree.tag}`;
  if (typeof tree === 'object' && tree !== null) return Array.isArray(tree) ? 'a list' : 'a map';
  return tree === null ? 'nothing' : describe(tree);
}

/** The path to the first tag in `tree`. */
function findTag(tree: Tree): Path | undefined {
  if (tree instanceof Tagged) return [];
  if (typeof tree !== 'object' || tree === null) return undefined;
  for (const [key, part] of Array.isArray(tree) ? tree.entries() : Object.entries(tree)) {
    const path = findTag(part);
    if (path) return [key, ...path];
  }
  return undefined;
}

/** Takes typed values out of one document. A mistake is noted, and the reading goes on. */
export class Reading {
  readonly document: YamlDocument;
  private readonly errors: Complaints;
  private readonly warnings: Complaints;

  constructor(document: YamlDocument, errors: Complaints, warnings: Complaints) {
    this.document = document;
    this.errors = errors;
    this.warnings = warnings;
  }

  refuse(path: Path, problem: Problem, part?: 'key' | 'value'): undefined {
    this.errors.add(this.document, path, problem, part);
  }

  warn(path: Path, problem: Problem, part?: 'key' | 'value'): void {
    this.warnings.add(this.document, path, problem, part);
  }

  wrongType(path: Path, tree: Tree | undefined, wanted: string, hint?: string): undefined {
    const key = path.findLast((part) => typeof part === 'string');
    const message = `${key} takes ${wanted}, but has ${describeTree(tree)}`;
    return this.refuse(path, { code: 'invalid-value', message, hint });
  }

  /** One word or a list of them. */
  words(path: Path, tree: Tree): string[] {
    return [tree].flat().flatMap((word, index) => {
      if (typeof word === 'string' || typeof word === 'number') return String(word);
      return this.wrongType([...path, index], word, 'a word or a list of words') ?? [];
    });
  }

  /** A value that will be sent, and so can hold no matcher. */
  json(path: Path, tree: Tree): Json {
    const tagged = this.document.tags.size > 0 ? findTag(tree) : undefined;
    if (!tagged) return tree as Json;
    const message = 'a matcher cannot be sent';
    const hint = 'tags belong in expectations';
    return this.refuse([...path, ...tagged], { code: 'misplaced-tag', message, hint }) ?? null;
  }

  expected(path: Path, tree: Tree): Expected {
    return compileExpected(tree, {
      complain: (below, problem) => this.refuse([...path, ...below], problem),
    });
  }
}
