import { clip, count, describe, show } from '../diagnostic/describe.js';
import { nearest } from '../diagnostic/nearest.js';
import { isObject, sameJson, type Json, type JsonObject, type Path } from '../json/value.js';
import { firstDifference } from './difference.js';
import { Check, describeExpected, type Expected, type ExpectedMap } from './expected.js';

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
}

/** A mismatch without its place. The message defaults to "expected …, got …". */
type Complaint = Omit<Mismatch, 'path' | 'at' | 'message'> & { readonly message?: string };

type Step = string | number;

const MAX_MISMATCHES = 20;
const KEYS_SHOWN = 12;

/** One walk over an expectation and a value. Checks use it to report and to look deeper. */
export class Comparison {
  readonly mismatches: Mismatch[] = [];
  readonly #path: Step[] = [];
  readonly #at: Step[] = [];

  compare(expected: Expected, actual: Json | undefined): void {
    if (actual === undefined) {
      if (!allowsMissing(expected)) this.#differs('missing-value', expected, actual);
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

  fail(complaint: Complaint, ...below: Path): void {
    if (this.#full) return;
    this.mismatches.push({
      message: `expected ${complaint.expected}, got ${complaint.actual}`,
      ...complaint,
      path: [...this.#path, ...below],
      at: [...this.#at, ...below],
    });
  }

  get #full(): boolean {
    return this.mismatches.length >= MAX_MISMATCHES;
  }

  #differs(code: string, expected: Expected, actual: Json | undefined): void {
    this.fail({ code, expected: describeExpected(expected), actual: describe(actual) });
  }

  #scalar(expected: Json & Expected, actual: Json): void {
    if (sameJson(expected, actual)) return;
    const bothText = typeof expected === 'string' && typeof actual === 'string';
    const difference = bothText ? firstDifference(expected, actual) : undefined;
    if (!difference) return this.#differs('value-mismatch', expected, actual);
    const { where, ...sides } = difference;
    const message = `the strings differ ${where}: expected ${sides.expected}, got ${sides.actual}`;
    this.fail({ code: 'value-mismatch', message, ...sides });
  }

  #list(expected: Expected[], actual: Json): void {
    if (!Array.isArray(actual)) return this.#differs('value-mismatch', expected, actual);
    if (actual.length !== expected.length) {
      // Comparing the items too would report each one after a gap as wrong.
      const got = actual.length
        ? `${count(actual.length, 'item')}: ${show(actual, 120)}`
        : describe(actual);
      return this.fail({
        code: 'length-mismatch',
        expected: describeExpected(expected),
        actual: got,
      });
    }
    for (let index = 0; index < expected.length && !this.#full; index += 1) {
      this.descend(expected[index] as Expected, actual[index], index, index);
    }
  }

  #map(expected: ExpectedMap, actual: Json): void {
    if (!isObject(actual)) return this.#differs('value-mismatch', expected, actual);
    for (const key in expected) {
      if (this.#full) return;
      const part = expected[key] as Expected;
      if (Object.hasOwn(actual, key)) this.descend(part, actual[key], key, key);
      else if (!allowsMissing(part)) {
        const wanted = describeExpected(part);
        const message = `expected ${wanted}, but there is no key ${show(key, 80)}`;
        const hint = hintForMissing(key, expected, actual);
        this.fail({ code: 'missing-key', message, expected: wanted, actual: 'nothing', hint }, key);
      }
    }
  }
}

function allowsMissing(expected: Expected): boolean {
  return expected instanceof Check && expected.allowsMissing;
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
