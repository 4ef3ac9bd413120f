import { clip, describe, listed } from '../../diagnostic/describe.js';
import type { Tree } from '../../json/tagged.js';
import { formatPath, type Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check, allowsMissing, spellOut, type Expected } from '../expected.js';
import { match } from '../match.js';
import type { Matcher } from './matcher.js';

export const oneOf: Matcher = {
  name: 'oneOf',
  description: 'a value that matches at least one of these',
  example: '!!oneOf [401, 403]',
  takes: ['array'],
  compile(value, site) {
    const options = (value as Tree[]).map((option, index) => site.compile(option, index));
    return options.length ? new OneOf(options) : site.invalid('has no alternative');
  },
};

class OneOf extends Check {
  readonly #options: Expected[];

  constructor(options: Expected[]) {
    super();
    this.#options = options;
  }

  get wanted(): string {
    return clip(listed(this.#options.map(spellOut), 'or'), 300);
  }

  override get allowsMissing(): boolean {
    return this.#options.some(allowsMissing);
  }

  override cannotSearch(actual: Json): boolean {
    return this.#options.every(
      (option) => option instanceof Check && option.cannotSearch?.(actual),
    );
  }

  test(actual: Json, comparison: Comparison): void {
    if (this.#options.some((option, at) => comparison.fits(option, actual, at))) return;
    comparison.fail(() => ({
      code: 'no-alternative',
      expected: this.wanted,
      actual: describe(actual),
      hint: this.#closest(actual),
    }));
  }

  /** Of the alternatives that differ only in parts, the one that differs in the fewest. */
  #closest(actual: Json): string | undefined {
    const [first] =
      this.#options
        .map((option) => match(option, actual))
        .filter(([fault]) => fault?.path.length)
        .sort((a, b) => a.length - b.length)[0] ?? [];
    return first && `the closest differs at ${formatPath(first.path)}: ${first.message}`;
  }
}
