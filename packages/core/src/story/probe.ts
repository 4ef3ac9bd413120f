import { suggest } from '../diagnostic/nearest.js';
import type { Tree } from '../json/tagged.js';
import type { Path } from '../json/value.js';
import { anyTree, flag, listOf, mapOf, record, text } from '../yaml/form.js';
import type { Reading } from '../yaml/reading.js';
import { checkExpectation, fieldsIn } from './expectation.js';
import type { Step } from './step.js';
import { outcomeFields } from './steps/table.js';

/** The verdict of a probe that none of its own fits. */
export const UNEXPECTED = 'UNEXPECTED';

export const verdictsForm = listOf(
  record({
    name: { form: text, about: 'What to report', required: true },
    pass: { form: flag, about: 'Whether the probe passes with this verdict', required: true },
    when: {
      form: mapOf(anyTree),
      about: "What the named steps' outcomes must match",
      required: true,
    },
    note: { form: text, about: 'What the verdict means' },
  }),
  { empty: false },
);

export interface Verdict {
  readonly name: string;
  readonly pass: boolean;
  readonly when: Readonly<Record<string, Tree>>;
  readonly note?: string;
  readonly path: Path;
}

/** Reads a probe's verdicts, and tells its steps what those look at. */
export function readVerdicts(
  tree: Tree,
  steps: readonly Step[],
  reading: Reading,
  stepsAreSound: boolean,
): Verdict[] {
  const named = new Map<string, Step>();
  for (const step of steps) {
    if (step.as === undefined) continue;
    if (named.has(step.as))
      reading.refuse([...step.path, 'as'], {
        code: 'invalid-name',
        message: `another step is named ${step.as}`,
      });
    named.set(step.as, step);
  }
  const before = reading.mistakes;
  const read = reading.read(verdictsForm, tree, ['verdicts']) ?? [];
  if (reading.mistakes > before || !stepsAreSound) return [];
  if (!Array.isArray(tree) || read.length < tree.length) {
    return (
      reading.refuse(['verdicts'], {
        code: 'invalid-value',
        message: 'only the when of a verdict can hold a variable',
      }) ?? []
    );
  }
  return read.map((verdict, index) => {
    const path = ['verdicts', index];
    for (const [name, expected] of Object.entries(verdict.when)) {
      const at = [...path, 'when', name];
      const step = named.get(name);
      if (!step) {
        const hint = suggest(name, [...named.keys()], 'named steps');
        reading.refuse(
          at,
          { code: 'unknown-key', message: `no step is named ${name}`, hint },
          'key',
        );
        continue;
      }
      checkExpectation(expected, at, step.kind, reading);
      for (const field of fieldsIn(expected) ?? outcomeFields(step.kind)) step.wanted.add(field);
    }
    return { ...verdict, path };
  });
}
