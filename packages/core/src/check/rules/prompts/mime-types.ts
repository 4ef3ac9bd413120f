import { show } from '../../../diagnostic/describe.js';
import { isObject, valueAt } from '../../../json/value.js';
import { promptGets } from '../../calls.js';
import { NONE_SENT } from '../../reasons.js';
import type { Rule } from '../../rule.js';
import { isMimeType, itemsOf } from '../resources/entries.js';

export const mimeTypes: Rule = {
  id: 'prompts/mime-types',
  about: 'images, audio and embedded resources in prompts have a valid MIME type',
  fix: 'give each of them a mimeType such as image/png or text/plain',
  async examine(exam) {
    let judged = 0;
    for (const { prompt, asked } of await promptGets(exam)) {
      for (const turn of itemsOf(valueAt(asked.result, 'messages'))) {
        const content = valueAt(turn, 'content');
        const kind = String(valueAt(content, 'type'));
        const holder = kind === 'resource' ? valueAt(content, 'resource') : content;
        if (!['image', 'audio', 'resource'].includes(kind) || !isObject(holder)) continue;
        judged++;
        const { mimeType } = holder;
        // The wire watch has reported media without a type, and types that are not strings.
        const isMissing = mimeType === undefined && kind === 'resource';
        if (!isMissing && (typeof mimeType !== 'string' || isMimeType(mimeType))) continue;
        const subject = String(prompt.name);
        const got = mimeType === undefined ? 'no mimeType' : `the mimeType ${show(mimeType)}`;
        const message = `the ${kind} in the prompt ${subject} has ${got}`;
        exam.report({ message, subject, exchange: asked.exchange });
      }
    }
    if (judged === 0) exam.skip(NONE_SENT);
  },
};
