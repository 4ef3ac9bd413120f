import { clip, describe } from '../../diagnostic/describe.js';
import { parseJson } from '../../json/text.js';
import type { Json } from '../../json/value.js';
import type { Comparison, Complaint } from '../comparison.js';
import { Check, spellOut, type Expected } from '../expected.js';
import { compileWrapped, type Matcher } from './matcher.js';

export const json: Matcher = {
  name: 'json',
  description: 'a string that holds JSON which matches',
  example: '!!json { total: 5 }',
  takes: ['object', 'array'],
  compile: (value, site) =>
    Array.isArray(value)
      ? compileWrapped(value, site, (inner) => new JsonText(inner, 0))
      : new JsonText(site.compile(value)),
};

class JsonText extends Check {
  readonly #inner: Expected;
  readonly #at: number | undefined;

  constructor(inner: Expected, at?: number) {
    super();
    this.#inner = inner;
    this.#at = at;
  }

  get wanted(): string {
    return `a string whose JSON is ${spellOut(this.#inner)}`;
  }

  override cannotSearch(actual: Json): boolean {
    return typeof actual === 'object' && actual !== null;
  }

  test(actual: Json, comparison: Comparison): void {
    if (typeof actual !== 'string') {
      const hint = 'a value that is already parsed needs no !!json';
      return comparison.differs('value-mismatch', this, actual, hint);
    }
    const parsed = parseJson(actual);
    if (parsed.ok) return comparison.descend(this.#inner, parsed.value, this.#at);
    const explain = (): Complaint => ({
      code: 'not-json',
      expected: this.wanted,
      actual: describe(actual),
      hint: `it cannot be read as JSON: ${clip(parsed.message)}`,
    });
    if (parsed.reason === 'nesting') comparison.giveUp(explain());
    else comparison.fail(explain);
  }
}
