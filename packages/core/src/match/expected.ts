import { ELLIPSIS, clip, count, describe, show } from '../diagnostic/describe.js';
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

  /** Whether `actual` may well hold what is sought, but in a form that this check cannot search. */
  cannotSearch?(actual: Json): boolean;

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

export function allowsMissing(expected: Expected): boolean {
  return expected instanceof Check && expected.allowsMissing;
}

/** Like `describeExpected`, but with the values in it, to tell one alternative from another. */
export function spellOut(expected: Expected): string {
  if (typeof expected !== 'object' || expected === null || expected instanceof Check) {
    return describeExpected(expected);
  }
  return clip(sketch(expected), 120);
}

const SKETCHED = 12;

function sketch(expected: Expected): string {
  if (expected instanceof Check) return `<${expected.wanted}>`;
  if (typeof expected !== 'object' || expected === null) return show(expected, 60);
  const isList = Array.isArray(expected);
  const entries = Object.entries(expected);
  const parts = entries
    .slice(0, SKETCHED)
    .map(([key, part]) => (isList ? sketch(part) : `${key}: ${sketch(part)}`));
  if (entries.length > SKETCHED) parts.push(ELLIPSIS);
  return isList ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

export function describeItems(list: Json[]): string {
  return list.length ? `${count(list.length, 'item')}: ${show(list, 120)}` : describe(list);
}
