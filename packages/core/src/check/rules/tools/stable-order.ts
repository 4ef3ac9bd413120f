import { show } from '../../../diagnostic/describe.js';
import { sameJson, type Json } from '../../../json/value.js';
import { fetchCatalogue, namedTools } from '../../catalogue.js';
import type { Rule } from '../../rule.js';

/** A shuffle of a short list often comes out the same once. */
const LISTINGS = 4;

export const stableOrder: Rule = {
  id: 'tools/stable-order',
  about: 'tools are listed in the same order each time',
  fix: 'sort the tools, or keep them in a list rather than a hash map',
  needs: ['tools/unique-names'],
  async examine(exam) {
    const first = (await namedTools(exam)).map(({ name }) => name);
    if (first.length < 2) exam.skip('the server has only one tool');
    for (let again = 0; again < LISTINGS; again++) {
      const later: Json[] = (await fetchCatalogue(exam, 'tools')).map(({ name = null }) => name);
      const before = first.filter((name) => later.includes(name));
      const after = later.filter((name) => first.includes(name as string));
      if (!sameJson(before, after))
        exam.fail({ message: `tools/list gave ${show(before, 80)}, and then ${show(after, 80)}` });
    }
  },
};
