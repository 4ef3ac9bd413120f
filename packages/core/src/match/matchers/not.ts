import { clip, describe, listed } from '../../diagnostic/describe.js';
import type { Tree } from '../../json/tagged.js';
import type { Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check, allowsMissing, spellOut, type Expected } from '../expected.js';
import type { Matcher } from './matcher.js';

export const not: Matcher = {
  name: 'not',
  description: 'a value that is there, and matches none of these',
  example: '!!not [!!contains password]',
  takes: ['array'],
  compile(value, site) {
    const banned = (value as Tree[]).map((part, index) => site.compile(part, index));
    return banned.length ? new Not(banned) : site.invalid('has nothing to rule out');
  },
};

class Not extends Check {
  readonly #banned: Expected[];

  constructor(banned: Expected[]) {
    super();
    this.#banned = banned;
  }

  get wanted(): string {
    const named = this.#banned.filter((it) => !allowsMissing(it) || spellOut(it) !== 'nothing');
    if (named.length === 0) return 'any value';
    return `a value other than ${clip(listed(named.map(spellOut), 'or'), 300)}`;
  }

  test(actual: Json, comparison: Comparison): void {
    for (const [at, banned] of this.#banned.entries()) {
      if (banned instanceof Check && banned.cannotSearch?.(actual)) {
        // Text is never found in a list, so its absence there would pass whatever the list holds.
        const got = describe(actual);
        return comparison.giveUp({
          code: 'wrong-kind',
          message: `cannot rule out ${banned.wanted} in ${got}`,
          expected: this.wanted,
          actual: got,
          hint: '!!contains TEXT and patterns search a string, and !!contains [ITEM] a list',
          at: [at],
        });
      }
      if (!comparison.fits(banned, actual, at)) continue;
      return comparison.fail(() => ({
        code: 'unwanted-match',
        expected: `a value other than ${spellOut(banned)}`,
        actual: describe(actual),
        at: [at],
      }));
    }
  }
}
