import { listed } from '../diagnostic/describe.js';
import { suggest } from '../diagnostic/nearest.js';
import { parsePath } from '../json/parse-path.js';
import { isMap, type Tree, type TreeMap } from '../json/tagged.js';
import type { Path } from '../json/value.js';
import {
  anyJson,
  anyTree,
  duration,
  flag,
  isIgnoredKey,
  mapOf,
  readFields,
  record,
  text,
  type Fields,
} from '../yaml/form.js';
import type { Reading } from '../yaml/reading.js';
import { VARIABLE_NAME, isWholeVariable, usesIn, type Use } from '../yaml/template.js';
import { answerForm } from './answer.js';
import { checkExpectation, fieldsIn } from './expectation.js';
import type { Demands, StepKind } from './steps/kind.js';
import { STEP_KINDS, outcomeFields } from './steps/table.js';

export const BUILT_IN = ['sandbox', 'port', 'sessionId'];

/** The keys of a step besides its action. */
export const STEP_FIELDS = {
  with: { form: anyJson, about: 'The arguments or params' },
  answer: {
    form: answerForm,
    about: 'Replies to what the server asks of the client; they declare the capability',
  },
  expect: { form: anyTree, about: 'What the outcome must match' },
  save: {
    form: mapOf(text),
    about: 'Names for parts of the outcome, as in { id: result.structuredContent.id }',
  },
  timeout: { form: duration, about: 'How long to wait' },
  cancel: { form: flag, about: 'false leaves a request running when it times out' },
  retry: {
    form: record({
      for: { form: duration, about: 'How long to keep trying', required: true },
      every: { form: duration, about: 'The pause between tries; 100ms by default' },
    }),
    about: 'Repeats the step until it passes',
  },
  client: { form: text, about: 'A name for another connection' },
  as: { form: text, about: "A name for a probe's verdicts to use" },
  description: { form: anyTree, about: 'A note for the reader' },
} as const satisfies Fields;

export interface Save {
  readonly name: string;
  readonly from: Path;
}

export interface Step {
  readonly kind: StepKind;
  readonly path: Path;
  /** Its keys, with their variables not yet filled in. */
  readonly written: TreeMap;
  readonly demands: Demands;
  readonly uses: readonly Use[];
  readonly saves: readonly Save[];
  /** The fields of its outcome that anything looks at. */
  readonly wanted: Set<string>;
  /** Empty for the case's own client. */
  readonly client: string;
  readonly as?: string;
}

/** `others` are keys that `tree` may have because it is also its case. */
export function readStep(
  tree: Tree,
  path: Path,
  reading: Reading,
  others: readonly string[] = [],
): Step | undefined {
  if (!isMap(tree)) return reading.wrongType(path, tree, 'a step', 'write it as in - call: TOOL');
  const keys = Object.keys(tree).filter((key) => !others.includes(key) && !isIgnoredKey(key));
  const known = [...STEP_KINDS.keys(), ...Object.keys(STEP_FIELDS), ...others];
  const unknown = keys.filter((key) => !known.includes(key));
  for (const key of unknown) reading.unknownKey([...path, key], known);
  const [kind, second] = keys.flatMap((key) => STEP_KINDS.get(key) ?? []);
  if (!kind) {
    const hint = `give it one of ${listed([...STEP_KINDS.keys()], 'or')}`;
    return unknown.length > 0
      ? undefined
      : reading.refuse(path, { code: 'no-action', message: 'the step does nothing', hint });
  }
  if (second) {
    const message = `a step has one action, and this has both ${kind.key} and ${second.key}`;
    const hint = 'make them two items of steps, each starting with a dash';
    return reading.refuse([...path, second.key], { code: 'two-actions', message, hint }, 'key');
  }
  for (const key of (['with', 'answer'] as const).filter(
    (each) => each in tree && !kind.takes.includes(each),
  )) {
    reading.refuse(
      [...path, key],
      { code: 'unknown-key', message: `a ${kind.key} step takes no ${key}` },
      'key',
    );
  }

  const written: TreeMap = Object.fromEntries(
    keys.filter((key) => key !== 'description').map((key) => [key, tree[key] ?? null]),
  );
  // Connections are planned before any variable has a value.
  if (isWholeVariable(written.answer))
    reading.literal.read(answerForm, written.answer, [...path, 'answer']);
  if (usesIn(written.client ?? null).length > 0) {
    const message = 'the name of a client cannot hold a variable';
    reading.refuse([...path, 'client'], { code: 'invalid-value', message });
  }
  const action = written[kind.key] ?? null;
  reading.read(kind.form, action, [...path, kind.key]);
  const {
    expect,
    save = {},
    client = '',
    as,
  } = readFields(STEP_FIELDS, written, path, reading) ?? {};
  // An empty one matches no outcome. The plan refuses it, unless --update is to fill it.
  if (expect !== undefined && expect !== null)
    checkExpectation(expect, [...path, 'expect'], kind, reading);
  const saves = Object.entries(save).flatMap(
    ([name, from]) => readSave(name, from, [...path, 'save', name], kind, reading) ?? [],
  );
  const expected =
    expect === undefined
      ? []
      : expect === null
        ? ['text', 'json']
        : (fieldsIn(expect) ?? outcomeFields(kind));
  const wanted = new Set([...expected, ...saves.map(({ from }) => String(from[0]))]);
  return {
    kind,
    path,
    written,
    demands: kind.demands(action),
    uses: usesIn(written, path),
    saves,
    wanted,
    client,
    as,
  };
}

export function checkVariableName(name: string, path: Path, reading: Reading): void {
  const isTaken = name === 'env' || BUILT_IN.includes(name);
  if (VARIABLE_NAME.test(name) && !isTaken) return;
  const message = isTaken
    ? `the name ${name} is built in`
    : `${name} cannot be the name of a variable`;
  reading.refuse(
    path,
    {
      code: 'invalid-name',
      message,
      hint: isTaken ? 'choose another' : 'use letters, digits, _ and -',
    },
    'key',
  );
}

function readSave(
  name: string,
  written: string,
  path: Path,
  kind: StepKind,
  reading: Reading,
): Save | undefined {
  checkVariableName(name, path, reading);
  const from = parsePath(written);
  const [field] = from ?? [];
  if (!from) {
    const hint = 'write it as in result.content[0].text';
    reading.refuse(path, { code: 'invalid-path', message: `${written} is not a path`, hint });
  } else if (!outcomeFields(kind).includes(String(field))) {
    const hint = suggest(String(field), outcomeFields(kind), 'fields');
    reading.refuse(path, {
      code: 'invalid-path',
      message: `the outcome of ${kind.key} has no field ${field}`,
      hint,
    });
  }
  // The name counts as saved all the same, so that one mistake is not also an unknown variable.
  return { name, from: from ?? [] };
}
