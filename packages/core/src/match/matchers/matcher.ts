import type { Problem } from '../../diagnostic/problem.js';
import type { Tree } from '../../json/tagged.js';
import type { Path } from '../../json/value.js';
import type { Check, Expected } from '../expected.js';

/** The kinds of value that may follow a tag, by their names in JSON Schema and in messages. */
export const OPERANDS = {
  null: 'no value',
  boolean: 'a boolean',
  number: 'a number',
  string: 'a string',
  array: 'a list',
  object: 'a map',
} as const;

export type Operand = keyof typeof OPERANDS;

export function operandOf(value: Tree): Operand {
  if (value === null) return 'null';
  if (Array.isArray(value)) return 'array';
  return typeof value === 'bigint' ? 'number' : (typeof value as Operand);
}

/** Where a matcher is written. `below` leads from its tag to a part of its value. */
export interface Site {
  /** Compiles an expectation inside the matcher's value. */
  compile(inner: Tree, ...below: Path): Expected;
  /** Reports a mistake, and gives a check that nothing passes. */
  refuse(problem: Problem, ...below: Path): Check;
}

export interface Matcher {
  /** The tag, without its exclamation marks. */
  readonly name: string;
  /** What it matches, in one line, for the docs and the story schema. */
  readonly description: string;
  readonly example: string;
  readonly takes: readonly Operand[];
  /** Imports what is too slow to load for stories that do not use this matcher. */
  load?(): Promise<void>;
  /** `value` is of a kind that the matcher takes. */
  compile(value: Tree, site: Site): Check;
}
