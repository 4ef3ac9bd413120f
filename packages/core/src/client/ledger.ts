import type { Problem } from '../diagnostic/problem.js';
import { isObject, valueAt, type Json, type JsonObject } from '../json/value.js';
import { idKey, isAnswer, kindOf, partsOf } from '../protocol/message.js';
import type { Exchange, Head } from '../transport/transport.js';

const REMEMBERED = 1000;

/** One message that carries an id, and what became of it. */
export interface Call {
  readonly key: string;
  readonly request: JsonObject;
  readonly sent: Sent;
  reply?: Reply;
  /** Why no response will come. */
  problem?: Problem;
}

export interface Reply {
  readonly message: JsonObject;
  /** Counts up on each connection. */
  readonly number: number;
}

/** One thing that was handed to the transport, and what became of it. */
export interface Sent {
  /** Absent for bytes that are not JSON. */
  readonly message: Json | undefined;
  readonly calls: Call[];
  /** Malformed input or a batch: the server may ignore it, or refuse it without naming an id. */
  readonly doubtful: boolean;
  /** Every response to it as they came, those that name no id too. */
  readonly replies: Reply[];
  exchange?: Exchange;
  head?: Head;
  /** Whether the exchange is over. On a shared channel, responses come after that. */
  ended: boolean;
  /** Why the exchange failed. */
  problem?: Problem;
  /** Nobody waits for it any more. A late reply is dropped. */
  abandoned: boolean;
}

export const isSettled = (call: Call): boolean => Boolean(call.reply ?? call.problem);

const isSound = ({ message }: Sent): boolean =>
  partsOf(message ?? null).every((part) => kindOf(part) !== 'malformed');

/** Says which response belongs to which request. */
export class Ledger {
  private readonly open = new Map<string, Call[]>();
  /** The latest answered ids, in two generations: finding the oldest in one busy set is slow. */
  private answered = new Set<string>();
  private answeredEarlier = new Set<string>();
  /** One entry for each error without an id that the server may still send. */
  private doubts: Sent[] = [];
  private replies = 0;

  enter(message: Json | undefined, isDoubted = false): Sent {
    const parts = message === undefined ? [null] : partsOf(message);
    const malformed = parts.filter((part) => kindOf(part) === 'malformed').length;
    const doubts = Math.max(malformed, isDoubted || Array.isArray(message) ? 1 : 0);
    const doubtful = doubts > 0;
    const sent: Sent = {
      message,
      calls: [],
      doubtful,
      replies: [],
      ended: false,
      abandoned: false,
    };
    for (const request of parts) {
      if (!isObject(request) || isAnswer(request)) continue;
      const key = idKey(request.id);
      if (key === undefined) continue;
      const call = { key, request, sent };
      sent.calls.push(call);
      this.open.set(key, [...(this.open.get(key) ?? []), call]);
    }
    if (doubtful) this.doubts = [...this.doubts, ...Array(doubts).fill(sent)].slice(-REMEMBERED);
    return sent;
  }

  isOpen(key: string): boolean {
    return this.open.has(key);
  }

  openRequests(): JsonObject[] {
    return [...this.open.values()].flat().map(({ request }) => request);
  }

  /** Whether an error without an id may still come for `sent`. */
  mayRefuse(sent: Sent): boolean {
    return this.doubts.includes(sent);
  }

  /** Whether a request with the id null, which a lenient server echoes, has had no reply. */
  get awaitsNullId(): boolean {
    return this.doubts.some(({ message }) =>
      partsOf(message ?? null).some((part) => valueAt(part, 'id') === null),
    );
  }

  wasAnswered(key: string): boolean {
    return this.answered.has(key) || this.answeredEarlier.has(key);
  }

  /** Gives a response to the call with its id, if that is still open. */
  answer(key: string, message: JsonObject): Call | undefined {
    const call = this.open.get(key)?.[0];
    if (!call) return undefined;
    call.reply = this.reply(call.sent, message);
    this.close(call);
    this.answered.add(key);
    if (this.answered.size > REMEMBERED) {
      this.answeredEarlier = this.answered;
      this.answered = new Set();
    }
    const { sent, request } = call;
    if (sent.doubtful && (kindOf(request) === 'malformed' || isSound(sent))) this.dropDoubt(sent);
    return call;
  }

  /** Gives an error without an id to what it refuses: `on`, or else earlier doubtful input. */
  refuse(message: JsonObject, on?: Sent): Sent | undefined {
    const sent = on ?? this.doubts.find((doubt) => !doubt.abandoned) ?? this.doubts[0];
    if (!sent) return undefined;
    const reply = this.reply(sent, message);
    this.dropDoubt(sent);
    // In a batch with malformed members, the error may be about one of those alone.
    const whole = !Array.isArray(sent.message) || isSound(sent);
    for (const call of sent.calls) {
      if (isSettled(call) || !(whole || kindOf(call.request) === 'malformed')) continue;
      call.reply = reply;
      this.close(call);
    }
    return sent;
  }

  /** No response will come to what is still open of `sent`. */
  fail(sent: Sent, problem: Problem): void {
    for (const call of sent.calls) {
      if (isSettled(call)) continue;
      call.problem = problem;
      this.close(call);
    }
  }

  private reply(sent: Sent, message: JsonObject): Reply {
    const reply = { message, number: this.replies++ };
    sent.replies.push(reply);
    return reply;
  }

  private close(call: Call): void {
    const others = this.open.get(call.key)?.filter((other) => other !== call) ?? [];
    if (others.length > 0) this.open.set(call.key, others);
    else this.open.delete(call.key);
  }

  private dropDoubt(sent: Sent): void {
    const at = this.doubts.indexOf(sent);
    if (at !== -1) this.doubts.splice(at, 1);
  }
}
