import { clip, count, describe } from '../diagnostic/describe.js';
import type { Json } from '../json/value.js';
import type { Comparison } from './comparison.js';

/** A part of an expectation that is decided by code, not by equality. */
export abstract class Check {
  /** Completes "expected …", as in `a string that matches ^a`. */
  abstract readonly wanted: string;

  /** Whether a missing value passes. `test` never sees one. */
  get allowsMissing(): boolean {
    return false;
  }

  /** Reports to `comparison` what is wrong with `actual`, if anything is. */
  abstract test(actual: Json, comparison: Comparison): void;
}

/** An expectation that is ready to be matched. */
export type Expected = null | boolean | number | bigint | string | Check | Expected[] | ExpectedMap;

export interface ExpectedMap {
  [key: string]: Expected;
}

export function describeExpected(expected: Expected): string {
  if (expected instanceof Check) return expected.wanted;
  if (Array.isArray(expected)) {
    return expected.length ? `a list of ${count(expected.length, 'item')}` : 'an empty list';
  }
  if (typeof expected !== 'object' || expected === null) return describe(expected);
  const keys = Object.keys(expected);
  return keys.length ? `a map with ${clip(keys.join(', '), 80)}` : 'a map';
}
