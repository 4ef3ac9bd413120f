import type { Problem } from '../../diagnostic/problem.js';
import type { Tree } from '../../json/tagged.js';
import type { Json, Path } from '../../json/value.js';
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
  /** Refuses the matcher's value. `reason` follows the tag, as in "!!not needs …". */
  invalid(reason: string, ...below: Path): Check;
}

export type Validate = (
  value: Json,
) => readonly { path: Path; message: string; undecided?: true }[];

export type CompileSchema = (
  schema: Json,
  options: { formats: boolean },
) => { ok: true; validate: Validate } | { ok: false; message: string; path?: Path };

/** What matchers need from the layers above this one. */
export interface Imports {
  readonly schema?: () => Promise<{ compileSchema: CompileSchema }>;
}

export interface Matcher {
  /** The tag, without its exclamation marks. */
  readonly name: string;
  /** What it matches, in one line, for the docs and the story schema. */
  readonly description: string;
  readonly example: string;
  readonly takes: readonly Operand[];
  /** Imports what is too slow to load for stories that do not use this matcher. */
  load?(imports: Imports): Promise<void>;
  /** For a pattern: writes `value` so that it is literal text when it follows `before`. */
  readonly quote?: (value: string, before: string) => string;
  /** `value` is of a kind that the matcher takes. */
  compile(value: Tree, site: Site): Check;
}

/** YAML allows one tag on a value, so a matcher holds an inner one in a list of one item. */
export function compileWrapped(list: Tree[], site: Site, make: (inner: Expected) => Check): Check {
  const [inner] = list;
  if (inner !== undefined && list.length === 1) return make(site.compile(inner, 0));
  return site.invalid(`takes one expectation in its brackets, but has ${list.length}`);
}
