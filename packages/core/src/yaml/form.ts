import { listed } from '../diagnostic/describe.js';
import { suggest } from '../diagnostic/nearest.js';
import { isMap, type Tree, type TreeMap } from '../json/tagged.js';
import { isNumeric, setOwn, type Json, type JsonObject, type Path } from '../json/value.js';
import { parseDuration } from '../time/duration.js';
import type { Reading } from './reading.js';

/** What may be written in one place of a user's file. The loaders and the JSON Schemas share these. */
export interface Form<T> {
  /** Completes "… takes". */
  readonly wanted: string;
  readonly hint?: string;
  readonly schema: JsonObject;
  /** Set where not just any text will do, so that a variable can be judged only by its value. */
  readonly needsValue?: boolean;
  fits(tree: Tree): boolean;
  /** `tree` fits. */
  read(tree: Tree, path: Path, reading: Reading): T | undefined;
}

export type ValueOf<F> = F extends Form<infer T> ? T : never;

export interface Field<T = unknown> {
  readonly form: Form<T>;
  readonly about: string;
  readonly required?: true;
}

export type Fields = Readonly<Record<string, Field>>;

export type RecordOf<F extends Fields> = {
  readonly [K in keyof F]:
    ValueOf<F[K]['form']> | (F[K]['required'] extends true ? never : undefined);
};

const VARIABLE = { type: 'string', pattern: '^\\$\\{[^{}]*\\}$' };

/** A form's schema, or a variable in its place. */
export const schemaOf = ({ schema }: Form<unknown>): JsonObject => ({ anyOf: [schema, VARIABLE] });

export const text: Form<string> = {
  wanted: 'a text',
  schema: { type: ['string', 'number', 'boolean'] },
  fits: (tree) => typeof tree === 'string' || typeof tree === 'boolean' || isNumeric(tree),
  read: String,
};

export const flag: Form<boolean> = {
  wanted: 'true or false',
  schema: { type: 'boolean' },
  fits: (tree) => typeof tree === 'boolean',
  read: Boolean,
};

export const nothing: Form<null> = {
  wanted: 'null',
  schema: { type: 'null' },
  fits: (tree) => tree === null,
  read: () => null,
};

/** In milliseconds. */
export const duration: Form<number> = {
  wanted: 'a duration',
  hint: 'give it a unit, as in 500ms, 5s or 2m',
  schema: { type: 'string', pattern: '^(\\d+(\\.\\d+)?(ms|s|m|h))+$' },
  fits: (tree) => typeof tree === 'string' && parseDuration(tree) !== undefined,
  read: (tree) => parseDuration(String(tree)),
};

export const anyJson: Form<Json> = {
  wanted: 'a value',
  schema: {},
  fits: () => true,
  read: (tree, path, reading) => reading.json(path, tree),
};

export const jsonMap: Form<JsonObject> = {
  wanted: 'a map',
  schema: { type: 'object' },
  fits: isMap,
  read: (tree, path, reading) => reading.json(path, tree) as JsonObject,
};

/** Anything, matchers included, for its user to look into. */
export const anyTree: Form<Tree> = { ...anyJson, read: (tree) => tree };

export function word<W extends string>(noun: string, words: readonly W[]): Form<W> {
  return {
    wanted: listed(words, 'or'),
    schema: { enum: [...words] },
    needsValue: true,
    fits: (tree) => typeof tree === 'string',
    read(tree, path, reading) {
      const hint = suggest(String(tree), words, `${noun}s`);
      const problem = { code: 'invalid-value', message: `unknown ${noun} ${String(tree)}`, hint };
      return words.find((each) => each === tree) ?? reading.refuse(path, problem);
    },
  };
}

export function listOf<T>(item: Form<T>, { empty = true } = {}): Form<T[]> {
  return {
    wanted: empty ? 'a list' : 'a list that is not empty',
    schema: { type: 'array', items: schemaOf(item), ...(!empty && { minItems: 1 }) },
    fits: (tree) => Array.isArray(tree) && (empty || tree.length > 0),
    read: (tree, path, reading) =>
      (tree as Tree[])
        .map((part, index) => reading.read(item, part, [...path, index]))
        .filter((value) => value !== undefined),
  };
}

export function mapOf<T>(value: Form<T>): Form<Record<string, T>> {
  return {
    wanted: 'a map',
    schema: { type: 'object', additionalProperties: schemaOf(value) },
    fits: isMap,
    read(tree, path, reading) {
      const map: Record<string, T> = {};
      for (const [key, part] of Object.entries(tree as TreeMap)) {
        const read = reading.read(value, part, [...path, key]);
        if (read !== undefined) setOwn(map, key, read);
      }
      return map;
    },
  };
}

/** The first of the forms that fits. */
export function either<F extends readonly Form<unknown>[]>(...forms: F): Form<ValueOf<F[number]>> {
  return {
    wanted: listed(
      forms.map(({ wanted }) => wanted),
      'or',
    ),
    schema: { anyOf: forms.map(({ schema }) => schema) },
    fits: (tree) => forms.some((form) => form.fits(tree)),
    read: (tree, path, reading) =>
      reading.read(forms.find((form) => form.fits(tree)) as Form<ValueOf<F[number]>>, tree, path),
  };
}

export function mapped<A, B>(form: Form<A>, convert: (value: A) => B): Form<B> {
  return {
    ...form,
    read(tree, path, reading) {
      const value = form.read(tree, path, reading);
      return value === undefined ? undefined : convert(value);
    },
  };
}

export function oneOrMore<T>(item: Form<T>): Form<T[]> {
  return either(
    mapped(item, (one) => [one]),
    listOf(item),
  );
}

/** Such keys hold anchors and notes. */
export const isIgnoredKey = (key: string): boolean => key.startsWith('_') || key.startsWith('x-');

export function recordSchema(fields: Fields): JsonObject {
  const entries = Object.entries(fields);
  const required = entries.filter(([, field]) => field.required).map(([key]) => key);
  return {
    type: 'object',
    properties: Object.fromEntries(
      entries.map(([key, { form, about }]) => [key, { description: about, ...schemaOf(form) }]),
    ),
    patternProperties: { '^(_|x-)': {} },
    additionalProperties: false,
    ...(required.length > 0 && { required }),
  };
}

/** Reads the keys of `map` that `fields` knows, and no others. */
export function readFields<F extends Fields>(
  fields: F,
  map: TreeMap,
  path: Path,
  reading: Reading,
): RecordOf<F> | undefined {
  const values: Record<string, unknown> = {};
  let complete = true;
  for (const key in fields) {
    const { form, required } = fields[key] as F[string];
    values[key] = map[key] === undefined ? undefined : reading.read(form, map[key], [...path, key]);
    if (!required || values[key] !== undefined) continue;
    complete = false;
    if (map[key] !== undefined) continue;
    reading.refuse(path, { code: 'missing-key', message: `the key ${key} is missing` });
  }
  return complete ? (values as RecordOf<F>) : undefined;
}

/** A map with these keys. Any other is a mistake. */
export function record<const F extends Fields>(fields: F): Form<RecordOf<F>> {
  const known = Object.keys(fields);
  return {
    wanted: `a map with ${listed(known, 'or')}`,
    schema: recordSchema(fields),
    fits: isMap,
    read(tree, path, reading) {
      for (const key of Object.keys(tree as TreeMap)) {
        if (!known.includes(key) && !isIgnoredKey(key)) reading.unknownKey([...path, key], known);
      }
      return readFields(fields, tree as TreeMap, path, reading);
    },
  };
}
