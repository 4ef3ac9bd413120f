import type { Json } from '../json/value.js';
import { Comparison, type Mismatch } from './comparison.js';
import type { Expected } from './expected.js';

export type { Expected, Mismatch };

/**
 * The first ways in which `actual` falls short; none if it matches. Maps match as subsets, and
 * lists in length and order.
 */
export function match(expected: Expected, actual: Json | undefined): Mismatch[] {
  const comparison = new Comparison();
  comparison.compare(expected, actual);
  const { mismatches, undecided } = comparison;
  return undecided ? [...mismatches, undecided] : mismatches;
}
