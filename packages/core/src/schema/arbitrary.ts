import fc from 'fast-check';
import type { Json, JsonObject } from '../json/value.js';
import { judgeOf } from './example.js';
import { Ranges } from './ranges.js';

const TRIES = 200;

/**
 * Values that the validator confirms to fit a schema; absent if none was found. Paths lead into
 * `folder`. A draft that does not fit is replaced, since a filter could search for ever.
 */
export function arbitraryOf(schema: JsonObject, folder?: string): fc.Arbitrary<Json> | undefined {
  const fits = judgeOf(schema);
  const range = fits && new Ranges(schema, folder).whole();
  if (!fits || !range) return undefined;
  let standIn = range.plain;
  for (let seed = 0; ; seed++) {
    const verdict = fits(standIn);
    if (verdict) return range.random.map((draft) => (fits(draft) ? draft : standIn));
    if (verdict === undefined || seed === TRIES) return undefined;
    standIn = fc.sample(range.random, { seed, numRuns: 1 })[0] ?? null;
  }
}
