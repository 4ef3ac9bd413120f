import type { Problem } from '../diagnostic/problem.js';
import { isObject, setOwn, valueAt, type Json, type JsonObject } from '../json/value.js';
import { methodOf } from '../protocol/message.js';
import { pause } from '../time/wait.js';
import { questionOf, type Script } from './answers.js';
import type { Connection } from './connection.js';
import { ask, type Answer, type Limits } from './handshake.js';

const MAX_ROUNDS = 100;
/** Between rounds in which the server asks for nothing but to be asked again. */
const IDLE_ROUND_MS = 100;

/** Makes a modern request, and repeats it with the script's answers while the server wants input. */
export async function roundTrips(
  connection: Connection,
  method: string,
  params: Json | undefined,
  script: Script,
  limits: Limits,
): Promise<Answer> {
  let retry: JsonObject | undefined;
  for (let round = 1; ; round++) {
    const sentParams = retry && isObject(params) ? { ...params, ...retry } : params;
    const answer = await ask(connection, method, sentParams, limits);
    const result = answer.response?.result;
    if (valueAt(result, 'resultType') !== 'input_required') return answer;

    const give = (problem: Problem): Answer => ({ sent: answer.sent, problem });
    const [requests, state] = [valueAt(result, 'inputRequests'), valueAt(result, 'requestState')];
    const inputResponses: JsonObject = {};
    for (const [key, request] of Object.entries(isObject(requests) ? requests : {})) {
      const response = script.answer(isObject(request) ? request : {});
      if (!response) return give(unansweredProblem(script));
      setOwn(inputResponses, key, response);
    }
    if (round === MAX_ROUNDS) {
      return give({
        code: 'endless-input',
        message: `the server still asks for input after ${MAX_ROUNDS} round trips`,
      });
    }
    const isIdle = Object.keys(inputResponses).length === 0;
    if (isIdle) await pause(IDLE_ROUND_MS);
    retry = {
      ...(!isIdle && { inputResponses }),
      ...(state !== undefined && { requestState: state }),
    };
  }
}

export function unansweredProblem({ unanswered = {} }: Script): Problem {
  const question = questionOf(unanswered);
  return {
    code: 'unanswered-question',
    message: `the server asked for ${methodOf(unanswered) ?? 'input'}, and the step has no answer to that`,
    hint: question && `give it one under answer: { ${question}: … }`,
  };
}
