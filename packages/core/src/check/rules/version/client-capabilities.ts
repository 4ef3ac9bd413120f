import { questionOf } from '../../../client/answers.js';
import { isObject, valueAt, type JsonObject } from '../../../json/value.js';
import { methodOf } from '../../../protocol/message.js';
import { toolCalls } from '../../calls.js';
import type { Asked, Exam } from '../../exam.js';
import type { Rule } from '../../rule.js';

function judgeQuestion(exam: Exam, request: JsonObject, exchange: Asked['exchange']): void {
  const subject = questionOf(request);
  if (subject === undefined) return;
  const message = `the server asked for ${methodOf(request)}, although the client has not declared ${subject}`;
  exam.report({ message, subject, exchange });
}

function judgeRefusal(exam: Exam, { error, sent, exchange }: Asked): void {
  if (exam.era === 'legacy' || valueAt(error, 'code') !== -32021) return;
  const required = valueAt(error, 'data', 'requiredCapabilities');
  const { status = 400 } = sent.head ?? {};
  if (isObject(required) && Object.keys(required).length === 0)
    exam.report({ message: 'error -32021 names no capability', exchange, cause: 'data' });
  if (status === 400) return;
  const message = `error -32021 came with HTTP status ${status} instead of 400`;
  exam.report({ message, exchange, cause: 'status' });
}

/** The shared client declares nothing, so any question to it is one too many. */
export const clientCapabilities: Rule = {
  id: 'version/client-capabilities',
  about: 'the server asks a client only for what that client has declared',
  fix: "look at the client's capabilities before asking for roots, sampling or elicitation; from 2026-07-28, refuse with error -32021",
  async examine(exam) {
    const client = await exam.client();
    const calls = client.declares('tools') === undefined ? [] : await toolCalls(exam);
    for (const { asked } of calls) {
      for (const request of asked.script.asked) judgeQuestion(exam, request, asked.exchange);
      judgeRefusal(exam, asked);
    }
    if (exam.era === 'modern')
      return calls.length > 0 ? undefined : exam.skip('no tool was called');
    for (const { message } of client.connection.inbox.since(0)) judgeQuestion(exam, message, []);
  },
};
