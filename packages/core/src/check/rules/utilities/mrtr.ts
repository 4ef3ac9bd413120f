import { valueAt, type JsonObject } from '../../../json/value.js';
import { META } from '../../../protocol/message.js';
import { outcomeOf } from '../../refusal.js';
import type { Rule } from '../../rule.js';
import { askOnce } from './ask-once.js';
import { interviews, reportQuestion } from './questions.js';

export const missingInput: Rule = {
  id: 'mrtr/missing-input',
  about: 'a retry without the input that was asked for is asked for it again',
  fix: 'ignore answers that you did not ask for, and return input_required again for those that are missing',
  needs: ['elicitation/declined'],
  async examine(exam) {
    const interview = (await interviews(exam)).findLast(
      ({ asked }) => asked.script.asked.length > 0,
    );
    if (!interview) return exam.skip('it asked for no input');
    const { request, capabilities } = interview;
    const params: JsonObject = {
      ...request.params,
      _meta: { [META.clientCapabilities]: capabilities },
    };
    const { result } = await askOnce(exam, request.method, params);
    if (valueAt(result, 'resultType') !== 'input_required')
      exam.skip('it did not ask a second time');
    const requestState = valueAt(result, 'requestState');
    const asked = await askOnce(exam, request.method, {
      ...params,
      ...(requestState !== undefined && { requestState }),
      inputResponses: { 'mcp-assay-not-asked-for': { action: 'decline' } },
    });
    if (asked.error === undefined) return;
    reportQuestion(
      exam,
      { ...interview, asked },
      `got ${outcomeOf(asked)} on a retry that lacked its input`,
    );
  },
};
