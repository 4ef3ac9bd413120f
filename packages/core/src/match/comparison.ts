import { clip, describe, show } from '../diagnostic/describe.js';
import { nearest } from '../diagnostic/nearest.js';
import { isObject, sameJson, type Json, type JsonObject, type Path } from '../json/value.js';
import { firstDifference } from './difference.js';
import {
  Check,
  allowsMissing,
  describeExpected,
  describeItems,
  type Expected,
  type ExpectedMap,
} from './expected.js';

export interface Mismatch {
  readonly code: string;
  readonly message: string;
  /** In the actual value. */
  readonly path: Path;
  /** In the tree that the expectation was compiled from. */
  readonly at: Path;
  readonly expected: string;
  readonly actual: string;
  readonly hint?: string;
  /** The value is known neither to match nor to differ. */
  readonly undecided?: true;
}

/** A mismatch whose paths start at its check. The message defaults to "expected …, got …". */
export type Complaint = Pick<Mismatch, 'code' | 'expected' | 'actual'> & Partial<Mismatch>;

type Step = string | number;

const MAX_MISMATCHES = 20;
const KEYS_SHOWN = 12;

/** One walk over an expectation and a value. Checks use it to report and to look deeper. */
export class Comparison {
  readonly mismatches: Mismatch[] = [];
  /** Why the outcome is unknown. No matcher around the one that gave up can make a pass of it. */
  undecided: Mismatch | undefined;
  readonly #path: Step[] = [];
  readonly #at: Step[] = [];
  /** During a trial, which ends at its first mismatch and builds no message. */
  #trial: 'fitting' | 'failed' | undefined;

  compare(expected: Expected, actual: Json | undefined): void {
    if (this.done) return;
    if (actual === undefined) {
      if (!allowsMissing(expected)) this.differs('missing-value', expected, actual);
    } else if (typeof expected !== 'object' || expected === null) this.#scalar(expected, actual);
    else if (expected instanceof Check) expected.test(actual, this);
    else if (Array.isArray(expected)) this.#list(expected, actual);
    else this.#map(expected, actual);
  }

  /** Compares parts. The two steps differ under a matcher that reorders or wraps, or are absent. */
  descend(expected: Expected, actual: Json | undefined, at?: Step, path?: Step): void {
    if (at !== undefined) this.#at.push(at);
    if (path !== undefined) this.#path.push(path);
    this.compare(expected, actual);
    if (at !== undefined) this.#at.pop();
    if (path !== undefined) this.#path.pop();
  }

  /** Like `descend`, but a mismatch is only answered, not reported. */
  fits(expected: Expected, actual: Json, at?: Step, path?: Step): boolean {
    const outer = this.#trial;
    this.#trial = 'fitting';
    this.descend(expected, actual, at, path);
    const fits = !this.done;
    this.#trial = outer;
    return fits;
  }

  /** `explain` is called only if someone will read the answer. */
  fail(explain: () => Complaint): void {
    if (this.#trial) this.#trial = 'failed';
    else if (!this.done) this.mismatches.push(this.#placed(explain()));
  }

  differs(code: string, expected: Expected, actual: Json | undefined, hint?: string): void {
    this.fail(() => ({
      code,
      expected: describeExpected(expected),
      actual: describe(actual),
      ...(hint !== undefined && { hint }),
    }));
  }

  /** For a check that can say neither yes nor no. */
  giveUp(complaint: Complaint): void {
    this.undecided ??= { ...this.#placed(complaint), undecided: true };
  }

  /** Whether looking further would change nothing. */
  get done(): boolean {
    if (this.undecided) return true;
    return this.#trial ? this.#trial === 'failed' : this.mismatches.length >= MAX_MISMATCHES;
  }

  #placed({ path = [], at = [], ...complaint }: Complaint): Mismatch {
    return {
      ...complaint,
      message: complaint.message ?? `expected ${complaint.expected}, got ${complaint.actual}`,
      path: [...this.#path, ...path],
      at: [...this.#at, ...at],
    };
  }

  #scalar(expected: Json & Expected, actual: Json): void {
    if (sameJson(expected, actual)) return;
    this.fail(() => {
      const code = 'value-mismatch';
      const bothText = typeof expected === 'string' && typeof actual === 'string';
      const difference = bothText ? firstDifference(expected, actual) : undefined;
      if (!difference) return { code, expected: describe(expected), actual: describe(actual) };
      const { where, ...sides } = difference;
      const message = `the strings differ ${where}: expected ${sides.expected}, got ${sides.actual}`;
      return { code, message, ...sides };
    });
  }

  #list(expected: Expected[], actual: Json): void {
    if (!Array.isArray(actual)) return this.differs('value-mismatch', expected, actual);
    if (actual.length !== expected.length) {
      // Comparing the items too would report each one after a gap as wrong.
      return this.fail(() => ({
        code: 'length-mismatch',
        expected: describeExpected(expected),
        actual: describeItems(actual),
      }));
    }
    for (let index = 0; index < expected.length && !this.done; index += 1) {
      this.descend(expected[index] as Expected, actual[index], index, index);
    }
  }

  #map(expected: ExpectedMap, actual: Json): void {
    if (!isObject(actual)) return this.differs('value-mismatch', expected, actual);
    for (const key in expected) {
      if (this.done) return;
      const part = expected[key] as Expected;
      if (Object.hasOwn(actual, key)) this.descend(part, actual[key], key, key);
      else if (!allowsMissing(part)) this.fail(() => missingKey(key, expected, actual));
    }
  }
}

function missingKey(key: string, map: ExpectedMap, actual: JsonObject): Complaint {
  const expected = describeExpected(map[key] as Expected);
  return {
    code: 'missing-key',
    message: `expected ${expected}, but there is no key ${show(key, 80)}`,
    expected,
    actual: 'nothing',
    hint: hintForMissing(key, map, actual),
    path: [key],
    at: [key],
  };
}

function hintForMissing(key: string, expected: ExpectedMap, actual: JsonObject): string {
  const keys = Object.keys(actual);
  const unclaimed = keys.filter((it) => !Object.hasOwn(expected, it));
  const close = nearest(key, unclaimed);
  if (close !== undefined) return `did you mean ${clip(close, 80)}?`;
  if (keys.length === 0) return 'the map is empty';
  const shown = keys.slice(0, KEYS_SHOWN).map((it) => clip(it, 40));
  const more = keys.length > KEYS_SHOWN ? ` and ${keys.length - KEYS_SHOWN} more` : '';
  return `the map has ${shown.join(', ')}${more}`;
}
