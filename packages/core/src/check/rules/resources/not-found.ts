import { valueAt } from '../../../json/value.js';
import { catalogue } from '../../catalogue.js';
import type { Exam } from '../../exam.js';
import { INVALID_PARAMS, METHOD_NOT_FOUND, codeOf, expectRefusal } from '../../refusal.js';
import type { Rule } from '../../rule.js';

const RESOURCE_NOT_FOUND = -32002;
const NOWHERE = '://example.invalid/mcp-assay-no-such-resource';

const schemeOf = (uri: unknown): string | undefined =>
  /^([a-z][a-z\d+.-]*):/i.exec(String(uri))?.[1]?.toLowerCase();

/** The schemes of the templates. Ends the rule if one of them could stand for any URI. */
async function templateSchemes(exam: Exam): Promise<(string | undefined)[]> {
  const { result } = await exam.ask('resources/templates/list');
  const templates = result === undefined ? [] : await catalogue(exam, 'templates');
  if (templates.some(({ uriTemplate }) => /^\{[^}]*\}(:|$)/.test(String(uriTemplate))))
    exam.skip('one of the templates matches any URI');
  return templates.map(({ uriTemplate }) => schemeOf(uriTemplate));
}

export const notFound: Rule = {
  id: 'resources/not-found',
  about: 'reading a resource that does not exist gets the error for that',
  fix: 'answer with error -32602 (up to 2025-11-25, -32002), never with empty contents',
  async examine(exam) {
    const resources = await catalogue(exam, 'resources');
    // A server might fetch a web address, and a template might match.
    const avoided = [undefined, 'http', 'https', 'file', ...(await templateSchemes(exam))];
    const own = resources.map(({ uri }) => schemeOf(uri)).find((each) => !avoided.includes(each));
    // Official SDKs give the newer code to older clients too, and it is the one to move to.
    const codes = exam.era === 'modern' ? [INVALID_PARAMS] : [RESOURCE_NOT_FOUND, INVALID_PARAMS];
    for (const scheme of ['example', own ?? []].flat()) {
      const uri = scheme + NOWHERE;
      const asked = await exam.ask('resources/read', { uri });
      if (codeOf(asked) === METHOD_NOT_FOUND && resources.length > 0)
        exam.skip('the server does not know resources/read');
      // Under its own scheme, a server may have more than it lists.
      if (scheme === own && valueAt(asked.result, 'contents', 0) !== undefined) continue;
      const what = `reading the made-up resource ${uri}`;
      if (!expectRefusal(exam, asked, { what, codes })) return;
    }
  },
};

export const invalidUri: Rule = {
  id: 'resources/invalid-uri',
  about: 'a read without a valid URI is refused',
  fix: 'check that uri is a URI before using it, and answer with error -32602 if it is not',
  needs: ['resources/not-found'],
  async examine(exam) {
    await catalogue(exam, 'resources');
    await templateSchemes(exam);
    const reads = [
      ['reading "not a uri"', { uri: 'not a uri' }],
      ['resources/read with a number as its uri', { uri: 7 }],
      ['resources/read without a uri', {}],
    ] as const;
    for (const [what, params] of reads) {
      const asked = await exam.ask('resources/read', params, { tolerate: ['http-status'] });
      if (!asked.problem && !expectRefusal(exam, asked, { what })) return;
    }
  },
};
