import type { Connection } from '../client/connection.js';
import { isSettled, type Reply } from '../client/ledger.js';
import type { Target } from '../client/target.js';
import { show } from '../diagnostic/describe.js';
import { valueAt, type Json, type JsonObject } from '../json/value.js';
import { match } from '../match/match.js';
import { idKey, summarise } from '../protocol/message.js';
import { inputsOf, type Classic, type Input, type Output } from '../story/classic.js';
import { Arrivals } from './classic-arrivals.js';
import { Conversation, labelKey } from './classic-conversation.js';
import { failuresOf, wrongOutcome, type Failure } from './failure.js';
import type { Mender } from './update/proposals.js';

/** Plays one case of the classic form: keeps its order, and gives each `out` its response. */
export class ClassicCase {
  private readonly body: Classic;
  private readonly talk: Conversation;
  private readonly arrivals: Arrivals;
  /** Whether it starts something, rather than going on with what the case before it started. */
  private readonly leads: boolean;
  private readonly mender: Mender | undefined;

  constructor(body: Classic, connection: Connection, target: Target, mender?: Mender) {
    this.mender = mender;
    this.body = body;
    this.talk = new Conversation(body, connection, target);
    this.arrivals = new Arrivals(this.talk);
    const [first] = inputsOf(body);
    this.leads = first !== undefined && first.answers === undefined;
  }

  async play(): Promise<Failure[]> {
    const { talk } = this;
    const { inbox } = talk.connection;
    if (this.leads) inbox.horizon = inbox.next;
    talk.begin();
    let waiting: Output[] = [];
    for (const move of this.body.moves) {
      if (move.kind === 'out') waiting.push(move);
      else if (!talk.stopped) await talk.send(move);
      const due = waiting.filter((output) => this.isDue(output));
      waiting = waiting.filter((output) => !due.includes(output));
      for (const output of due) if (!talk.stopped) await this.expect(output);
    }
    for (const output of waiting) if (!talk.stopped) await this.expect(output);
    await talk.end();
    return talk.failures;
  }

  /** An `out` that was written before its request waits for its turn. */
  private isDue({ method, id, request }: Output): boolean {
    if (method !== undefined) return !this.leads || this.talk.sent.size > 0;
    if (id !== undefined) return request !== undefined && this.talk.sent.has(request.input);
    return this.nextReply() !== undefined || this.mayStillReply();
  }

  /** Whether nothing that the case sends can be meant as the cause of what `output` expects. */
  private opensCase(output: Output): boolean {
    const { moves } = this.body;
    return !this.leads || moves.indexOf(output) < moves.findIndex(({ kind }) => kind === 'in');
  }

  private async expect(output: Output): Promise<void> {
    if (output.method !== undefined) return this.arrivals.expect(output, this.opensCase(output));
    if (output.id === undefined) return this.expectNextResponse(output);
    const call =
      output.request && this.talk.sent.get(output.request.input)?.calls[output.request.index];
    if (!call) {
      const message = `no request of this case is left to be answered with id ${labelKey(output.id)}`;
      const hint = 'an out takes the response to an in of its own case, and 1 is not "1"';
      this.talk.failures.push({ code: 'unsent-id', message, hint, at: [...output.path, 'id'] });
      return;
    }
    if ((await this.talk.awaitCall(output, call)) && call.reply)
      this.compare(output, call.reply, call.request);
  }

  private async expectNextResponse(output: Output): Promise<void> {
    const holds = (): boolean =>
      this.nextReply() !== undefined || !this.mayStillReply() || this.talk.answerEarly();
    const last = this.talk.last;
    if (!(await this.talk.wait(output, () => 'a response', holds, last))) return;
    const next = this.nextReply();
    if (next) return this.compare(output, next.reply, next.request);
    const broken = [...this.talk.sent.values()]
      .flatMap((sent) => [...sent.calls, sent])
      .find(({ problem }) => problem);
    const message = 'no request of this case is left to be answered';
    const hint = 'a notification gets no response; to expect one from the server, give its method';
    this.talk.stop(
      output,
      broken?.problem ?? { code: 'no-response', message, hint },
      last?.message,
    );
  }

  /** Whether an `out` with an id is tied to this call. */
  private isSpokenFor(input: Input, index: number): boolean {
    return this.body.moves.some(
      (move) =>
        move.kind === 'out' && move.request?.input === input && move.request.index === index,
    );
  }

  private nextReply(): { reply: Reply; request?: Json } | undefined {
    let next: { reply: Reply; request?: Json } | undefined;
    for (const [input, { replies, calls, message }] of this.talk.sent) {
      for (const reply of replies) {
        const index = calls.findIndex((call) => call.reply === reply);
        if (this.talk.taken.has(reply) || this.isSpokenFor(input, index)) continue;
        if (!next || reply.number < next.reply.number)
          next = { reply, request: calls[index]?.request ?? message };
      }
    }
    return next;
  }

  private mayStillReply(): boolean {
    const { repliesOnExchange } = this.talk.connection.transport;
    return [...this.talk.sent].some(([input, sent]) => {
      if (sent.calls.some((call, index) => !isSettled(call) && !this.isSpokenFor(input, index)))
        return true;
      if (repliesOnExchange) return !sent.ended && (sent.doubtful || sent.calls.length === 0);
      return this.talk.connection.watch.ledger.mayRefuse(sent) && !sent.problem;
    });
  }

  /** A response with the id that the story gave its request. */
  private asWritten(reply: Reply): JsonObject {
    for (const [{ writtenId: id }, { calls }] of this.talk.sent) {
      if (id !== undefined && calls[0]?.reply === reply && idKey(reply.message.id) === calls[0].key)
        return { ...reply.message, id };
    }
    return reply.message;
  }

  private compare(output: Output, reply: Reply, request?: Json): void {
    this.talk.taken.add(reply);
    const message = this.asWritten(reply);
    const expected = this.mender?.out(output.path, message) ?? output.expected;
    const mismatches = match(expected, message);
    if (mismatches.length === 0) return;
    const sent = request === undefined ? undefined : summarise(request);
    const failures = failuresOf(mismatches, output.path, sent);
    const instead = wrongOutcome(failures, reply.message);
    this.talk.failures.push(...(instead ? [instead] : withToolError(failures, reply.message)));
  }
}

/** What a failed tool said is the likely cause of a mismatch that does not show it. */
function withToolError(failures: Failure[], { result }: JsonObject): Failure[] {
  const [first, ...rest] = failures;
  const text = valueAt(result, 'content', 0, 'text');
  if (!first || valueAt(result, 'isError') !== true || typeof text !== 'string') return failures;
  if (failures.some(({ path }) => path === 'result.content[0].text')) return failures;
  return [{ ...first, hint: `the tool reported an error: ${show(text)}` }, ...rest];
}
