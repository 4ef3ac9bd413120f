import type { JsonObject } from '../json/value.js';
import { QUESTIONS, type Question } from '../protocol/features.js';

/** Results for the server's questions, in the order they are to be given. */
export type Answers = { readonly [Q in Question]?: readonly JsonObject[] };

const MAX_REMEMBERED = 100;

export const questionOf = ({ method }: JsonObject): Question | undefined =>
  (Object.keys(QUESTIONS) as Question[]).find((name) => QUESTIONS[name].method === method);

/** Hands out scripted answers. The last one of a kind also serves every later question. */
export class Script {
  private readonly answers: Answers;
  private readonly given = new Map<Question, number>();
  /** The `method` and `params` of each question. */
  readonly asked: JsonObject[] = [];
  overflowed = false;
  /** The first question that had no answer. */
  unanswered: JsonObject | undefined;

  constructor(answers: Answers) {
    this.answers = answers;
  }

  answer(request: JsonObject): JsonObject | undefined {
    const { method = null, params } = request;
    if (this.asked.length >= MAX_REMEMBERED) this.overflowed = true;
    else this.asked.push({ method, ...(params !== undefined && { params }) });
    const question = questionOf(request);
    const answers = question && this.answers[question];
    if (!question || !answers?.length) return void (this.unanswered ??= request);
    const count = this.given.get(question) ?? 0;
    this.given.set(question, count + 1);
    return answers[Math.min(count, answers.length - 1)];
  }
}
