import { valueAt, type Json } from '../../../json/value.js';
import { CATALOGUES } from '../../../protocol/features.js';
import { show } from '../../../diagnostic/describe.js';
import type { Asked, Exam } from '../../exam.js';
import { observation } from '../../observation.js';
import { catalogue } from '../../catalogue.js';
import { NONE_SENT } from '../../reasons.js';
import { INVALID_PARAMS, expectRefusal, outcomeOf } from '../../refusal.js';
import { orNone } from '../../repeat.js';
import type { Rule } from '../../rule.js';
import { itemsOf } from '../resources/entries.js';

const MAX_PAGES = 20;
export const NO_SUCH_CURSOR = 'mcp-assay-no-such-cursor';

interface List {
  readonly method: string;
  readonly key: string;
  readonly pages: readonly Asked[];
}

function cursorOf(exam: Exam, page: Asked | undefined): string | undefined {
  const cursor = valueAt(page?.result, 'nextCursor');
  return typeof cursor === 'string' && (cursor !== '' || exam.era === 'modern')
    ? cursor
    : undefined;
}

/** The first pages of each list that has entries and an end. */
const lists = observation('pagination/stable-cursor', async (exam): Promise<List[]> => {
  const found: List[] = [];
  for (const name of ['tools', 'resources', 'templates', 'prompts'] as const) {
    if ((await orNone(catalogue(exam, name))).length === 0) continue;
    const { method, key } = CATALOGUES[name];
    const pages = [await exam.ask(method)];
    while (pages.length < MAX_PAGES) {
      const cursor = cursorOf(exam, pages.at(-1));
      if (cursor === undefined) break;
      pages.push(await exam.ask(method, { cursor }));
    }
    found.push({ method, key, pages });
  }
  return found;
});

async function pagedLists(exam: Exam): Promise<List[]> {
  const paged = (await lists(exam)).filter(({ pages }) => pages.length > 1);
  return paged.length > 0 ? paged : exam.skip(NONE_SENT);
}

export const stableCursor: Rule = {
  id: 'pagination/stable-cursor',
  about: 'a cursor gives the same page when it is used again',
  fix: 'put the position into the cursor itself, and list in a fixed order',
  async examine(exam) {
    for (const { method, key, pages } of await pagedLists(exam)) {
      const namesOn = (page?: Asked): string =>
        show(
          itemsOf(valueAt(page?.result, key))
            .map((item) => String(valueAt(item, 'uri') ?? valueAt(item, 'name')))
            .sort(),
          Infinity,
        );
      const first = await exam.ask(method);
      const cursor = cursorOf(exam, first);
      if (cursor === undefined) continue;
      const [once, twice] = [
        await exam.ask(method, { cursor }),
        await exam.ask(method, { cursor }),
      ];
      // A list that is changing moves its pages with it.
      if (namesOn(once) === namesOn(twice) || namesOn(first) !== namesOn(pages[0])) continue;
      const got = twice.error === undefined ? 'another page' : outcomeOf(twice);
      exam.report({
        message: `${method} with the same cursor a second time got ${got}`,
        subject: method,
        exchange: [...once.exchange, ...twice.exchange],
      });
    }
  },
};

export const invalidCursor: Rule = {
  id: 'pagination/invalid-cursor',
  about: 'a cursor that the server never gave gets error -32602',
  fix: 'check the cursor, and answer with error -32602 if it is not one of yours',
  async examine(exam) {
    let judged = 0;
    for (const { method, key, pages } of await lists(exam)) {
      const asked = await exam.ask(method, { cursor: NO_SUCH_CURSOR });
      // A list of one page has no cursors to tell apart, and official SDKs do not look at them.
      if (pages.length === 1 && valueAt(asked.result, key, 0) !== undefined) continue;
      judged++;
      const what = `${method} with a made-up cursor`;
      expectRefusal(exam, asked, { what, codes: [INVALID_PARAMS], subject: method });
    }
    if (judged === 0) exam.skip('the lists have one page each, and take no notice of cursors');
  },
};

export const pageScope: Rule = {
  id: 'caching/page-scope',
  about: 'all pages of a list have the same cacheScope',
  fix: 'choose the scope for the whole list, and repeat it on each page',
  async examine(exam) {
    for (const { method, pages } of await pagedLists(exam)) {
      const scopeOf = ({ result }: Asked): Json | undefined => valueAt(result, 'cacheScope');
      const [open, closed] = ['public', 'private'].map((scope) =>
        pages.find((page) => scopeOf(page) === scope),
      );
      if (!open || !closed) continue;
      const message = `${method} has a public page and a private one`;
      exam.report({ message, subject: method, exchange: [...open.exchange, ...closed.exchange] });
    }
  },
};
