import { isObject, sameJson, valueAt, type Json, type JsonObject } from '../json/value.js';
import type { Catalogue } from '../protocol/features.js';
import { describeEdit, keysOfBoth, reworded, type Change, type Kind } from './change.js';
import { compareSchemas } from './schema/compare.js';

type Side = Json | undefined;
type Judge = (name: string, before: Side, after: Side) => Change[];
type Judges = Readonly<Record<string, Judge>>;

const by =
  (kindOf: (before: Side, after: Side) => Kind): Judge =>
  (name, before, after) => [
    { kind: kindOf(before, after), what: describeEdit(name, before, after) },
  ];

const safe = by(() => 'safe');
const undecided = by(() => 'undecided');
const words: Judge = (name, before, after) => [reworded(name, before, after)];

/** A hint on which a client may rely while it has the `promised` value. */
const promise = (promised: boolean, broken: Kind): Judge =>
  by((before, after) => (before === promised && after !== promised ? broken : 'safe'));

/** A field without a judge is not understood, so its change is never safe. */
const fields =
  (judges: Judges): Judge =>
  (name, before, after) => {
    const [old, now] = [before ?? {}, after ?? {}];
    if (!isObject(old) || !isObject(now)) return undecided(name, before, after);
    return keysOfBoth(old, now).flatMap((key) => {
      const [was, is] = [valueAt(old, key) ?? undefined, valueAt(now, key) ?? undefined];
      const judge = (Object.hasOwn(judges, key) && judges[key]) || undecided;
      return sameJson(was, is) ? [] : judge(name ? `${name}.${key}` : key, was, is);
    });
  };

const WORDS = { title: words, description: words };

const promptArgument = fields({
  ...WORDS,
  required: by((_, after) => (after ? 'input-narrowed' : 'safe')),
});

function byName(list: Side): JsonObject | undefined {
  if (!Array.isArray(list)) return undefined;
  const entries = list.map((item) => [valueAt(item, 'name'), item] as const);
  const names = new Set(entries.map(([name]) => name).filter((name) => typeof name === 'string'));
  return names.size === list.length ? (Object.fromEntries(entries) as JsonObject) : undefined;
}

const promptArguments: Judge = (name, before, after) => {
  const [old, now] = [byName(before ?? []), byName(after ?? [])];
  if (!old || !now) return undecided(name, before, after);
  return keysOfBoth(old, now).flatMap((key): Change[] => {
    const [was, is, at] = [valueAt(old, key), valueAt(now, key), `${name}.${key}`];
    if (was && is) return promptArgument(at, was, is);
    if (was) return [{ kind: 'undecided', what: `${at} is no longer declared` }];
    return valueAt(is, 'required')
      ? [{ kind: 'input-narrowed', what: `${at} is new and required` }]
      : [{ kind: 'safe', what: `${at} is new and optional` }];
  });
};

const resource = fields({
  ...WORDS,
  name: words,
  icons: safe,
  mimeType: by((before) => (before === undefined ? 'safe' : 'undecided')),
  annotations: fields({ audience: safe, priority: safe, lastModified: safe }),
});

const JUDGES: Record<Catalogue, Judge> = {
  tools: fields({
    ...WORDS,
    icons: safe,
    inputSchema: (_, before, after) => compareSchemas('input', before ?? {}, after ?? {}),
    outputSchema(name, before, after) {
      if (before === undefined) return [{ kind: 'safe', what: `${name} is new` }];
      if (after === undefined) return [{ kind: 'output-widened', what: `${name} is gone` }];
      return compareSchemas('output', before, after);
    },
    annotations: fields({
      title: words,
      readOnlyHint: promise(true, 'not-read-only'),
      destructiveHint: promise(false, 'undecided'),
      idempotentHint: promise(true, 'undecided'),
      openWorldHint: promise(false, 'undecided'),
    }),
    execution: fields({
      taskSupport: by((before = 'forbidden', after = 'forbidden') => {
        if (before === after || after === 'optional') return 'safe';
        if (after === 'required') return 'input-narrowed';
        return after === 'forbidden' ? 'removed' : 'undecided';
      }),
    }),
  }),
  prompts: fields({ ...WORDS, icons: safe, arguments: promptArguments }),
  resources: resource,
  templates: resource,
};

export function compareFields(kind: Catalogue, before: JsonObject, after: JsonObject): Change[] {
  return JUDGES[kind]('', before, after);
}
