import { show } from '../../diagnostic/describe.js';
import type { Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check } from '../expected.js';
import { ItemsCheck } from '../items.js';
import type { Matcher } from './matcher.js';

export const contains: Matcher = {
  name: 'contains',
  description: 'a string with this text in it, or a list with these items among its own',
  example: '!!contains created',
  takes: ['string', 'number', 'boolean', 'array'],
  compile(value, site) {
    if (!Array.isArray(value)) {
      const text = (value as string | number | bigint | boolean).toString();
      return text === '' ? site.invalid('has no text to look for') : new Substring(text);
    }
    if (value.length === 0) return site.invalid('has no item to look for');
    const items = value.map((item, index) => site.compile(item, index));
    return new ItemsCheck(items, { allowsOthers: true });
  },
};

class Substring extends Check {
  readonly #text: string;

  constructor(text: string) {
    super();
    this.#text = text;
  }

  get wanted(): string {
    return `a string that contains ${show(this.#text)}`;
  }

  override cannotSearch(actual: Json): boolean {
    return typeof actual === 'object' && actual !== null;
  }

  test(actual: Json, comparison: Comparison): void {
    if (typeof actual === 'string' && actual.includes(this.#text)) return;
    const hint = Array.isArray(actual) ? 'to look for an item, write !!contains [ITEM]' : undefined;
    comparison.differs('value-mismatch', this, actual, hint);
  }
}
