import { describe, show } from '../../diagnostic/describe.js';
import { isObject, type Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check, spellOut, type ExpectedMap } from '../expected.js';
import type { Matcher } from './matcher.js';

export const exact: Matcher = {
  name: 'exact',
  description: 'a map with these keys and no others; maps inside it still match as subsets',
  example: '!!exact { total: 5 }',
  takes: ['object'],
  compile: (value, site) => new Exact(site.compile(value) as ExpectedMap),
};

class Exact extends Check {
  readonly #map: ExpectedMap;

  constructor(map: ExpectedMap) {
    super();
    this.#map = map;
  }

  get wanted(): string {
    return `exactly the map ${spellOut(this.#map)}`;
  }

  test(actual: Json, comparison: Comparison): void {
    if (!isObject(actual)) return comparison.differs('value-mismatch', this, actual);
    comparison.compare(this.#map, actual);
    for (const key of Object.keys(actual)) {
      if (comparison.done) return;
      if (Object.hasOwn(this.#map, key)) continue;
      comparison.fail(() => {
        const got = describe(actual[key]);
        const message = `expected no further key, got ${show(key, 80)} with ${got}`;
        return { code: 'extra-key', message, expected: 'nothing', actual: got, path: [key] };
      });
    }
  }
}
