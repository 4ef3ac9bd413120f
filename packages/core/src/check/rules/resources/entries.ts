import { show } from '../../../diagnostic/describe.js';
import { valueAt, type Json } from '../../../json/value.js';
import { resourceReads } from '../../calls.js';
import { catalogue } from '../../catalogue.js';
import type { Exam } from '../../exam.js';
import type { Rule } from '../../rule.js';

export const isMimeType = (text: string): boolean =>
  /^[\w!#$&^.+-]+\/[\w!#$&^.+-]+\s*(;|$)/.test(text);

/** A date in ISO 8601, with or without a time. */
export const isTimestamp = (text: string): boolean =>
  /^\d{4}-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])([T ]\d\d[\d:.,]*(Z|[+-][\d:]+)?)?$/i.test(text);

export const itemsOf = (list: Json | undefined): Json[] => (Array.isArray(list) ? list : []);

/** Reports the entries of a list that share their `key`. */
export async function expectUnique(
  exam: Exam,
  list: 'resources' | 'prompts',
  key: string,
): Promise<void> {
  const entries = await catalogue(exam, list);
  if (entries.length === 0) exam.skip(`the server lists no ${list}`);
  const seen = new Set<string>();
  for (const { [key]: subject } of entries) {
    if (typeof subject !== 'string') continue;
    const message = `${list}/list has the ${key} ${show(subject)} more than once`;
    if (seen.has(subject)) exam.report({ message, subject, exchange: [] });
    seen.add(subject);
  }
}

export const uniqueUris: Rule = {
  id: 'resources/unique-uris',
  about: 'no two resources have the same URI',
  fix: 'give each resource its own URI, and see that pages do not overlap',
  examine: (exam) => expectUnique(exam, 'resources', 'uri'),
};

export const metadata: Rule = {
  id: 'resources/metadata',
  about: 'the MIME types, sizes and dates of resources can be read',
  fix: 'write a MIME type as type/subtype, a size in bytes, and a date as 2025-01-12T15:00:58Z',
  async examine(exam) {
    const resources = await catalogue(exam, 'resources');
    if (resources.length === 0) exam.skip('the server lists no resources');
    const judge = (entry: Json): void => {
      const subject = String(valueAt(entry, 'uri'));
      const report = (cause: string, value: Json, kind: string): void => {
        const message = `the ${cause} of ${subject} is ${show(value)}, which is no ${kind}`;
        exam.report({ message, subject, cause, exchange: [] });
      };
      const [type, size] = [valueAt(entry, 'mimeType'), valueAt(entry, 'size')];
      const date = valueAt(entry, 'annotations', 'lastModified');
      if (typeof type === 'string' && !isMimeType(type)) report('mimeType', type, 'MIME type');
      if (typeof size === 'number' && size < 0) report('size', size, 'number of bytes');
      if (typeof date === 'string' && exam.revision >= '2025-06-18' && !isTimestamp(date))
        report('lastModified', date, 'ISO 8601 date');
    };
    resources.forEach(judge);
    for (const { asked } of await resourceReads(exam))
      itemsOf(valueAt(asked.result, 'contents')).forEach(judge);
  },
};
