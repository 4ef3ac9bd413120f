import { clip } from '../../diagnostic/describe.js';
import { suggest } from '../../diagnostic/nearest.js';
import { isInteger, typeOf, type Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check } from '../expected.js';
import type { Matcher } from './matcher.js';

const TYPES = new Map([
  ['string', 'a string'],
  ['number', 'a number'],
  ['integer', 'an integer'],
  ['boolean', 'a boolean'],
  ['array', 'a list'],
  ['object', 'a map'],
  ['null', 'null'],
]);

/** Messages speak of lists and maps, so their readers will write those words. */
const SYNONYMS = new Map([
  ['list', 'array'],
  ['map', 'object'],
]);

export const type: Matcher = {
  name: 'type',
  description: 'any string, number, integer, boolean, array, object or null',
  example: '!!type string',
  takes: ['string', 'null'],
  compile(value, site) {
    const written = (value as string | null) ?? 'null';
    const name = SYNONYMS.get(written) ?? written;
    const wanted = TYPES.get(name);
    if (wanted !== undefined) return new OfType(name, wanted);
    const hint = suggest(name, [...TYPES.keys()], 'types');
    return site.refuse({
      code: 'invalid-matcher',
      message: `unknown type ${clip(name, 40)}`,
      hint,
    });
  },
};

class OfType extends Check {
  readonly wanted: string;
  readonly #name: string;

  constructor(name: string, wanted: string) {
    super();
    this.#name = name;
    this.wanted = wanted;
  }

  test(actual: Json, comparison: Comparison): void {
    const fits = this.#name === 'integer' ? isInteger(actual) : typeOf(actual) === this.#name;
    if (!fits) comparison.differs('type-mismatch', this, actual);
  }
}
