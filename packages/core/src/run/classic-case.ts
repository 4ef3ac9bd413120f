import { answerPings, type Connection } from '../client/connection.js';
import type { Arrival } from '../client/inbox.js';
import { isSettled, type Call, type Reply, type Sent } from '../client/ledger.js';
import { waitFor } from '../client/patience.js';
import type { Target } from '../client/target.js';
import { show } from '../diagnostic/describe.js';
import type { Problem } from '../diagnostic/problem.js';
import { valueAt, type Json } from '../json/value.js';
import { match, type Mismatch } from '../match/match.js';
import { idKey, methodOf, summarise } from '../protocol/message.js';
import { inputsOf, type Classic, type Input, type Output } from '../story/classic.js';
import { failuresOf, wrongOutcome, type Failure } from './failure.js';

/** How long to look out for something that may rightly never come. */
const GRACE_MS = 250;

const label = (request: Json): string => {
  const id = valueAt(request, 'id');
  return `${methodOf(request) ?? 'the message'}${id === undefined ? '' : ` (id ${show(id)})`}`;
};
const labelKey = (key: string): string => (key.startsWith('"') ? show(key.slice(1)) : key);

/** Plays one case of the classic form on a connection. */
export class ClassicCase {
  private readonly failures: Failure[] = [];
  private readonly sent = new Map<Input, Sent>();
  private readonly taken = new Set<Reply>();
  private readonly body: Classic;
  private readonly connection: Connection;
  private readonly target: Target;
  private readonly answers: readonly Input[];
  /** Whether it starts something, rather than going on with what the case before it started. */
  private readonly leads: boolean;
  /** The latest notification taken, by method, so that they are matched in order. */
  private readonly progress = new Map<Json | undefined, number>();
  /** Set by a wait that came to nothing; whatever follows it would fail for the same reason. */
  private stopped = false;

  constructor(body: Classic, connection: Connection, target: Target) {
    this.body = body;
    this.connection = connection;
    this.target = target;
    this.answers = inputsOf(body).filter(({ answers }) => answers !== undefined);
    const [first] = inputsOf(body);
    this.leads = first !== undefined && first.answers === undefined;
  }

  async play(): Promise<Failure[]> {
    const { connection } = this;
    if (this.leads) connection.inbox.horizon = connection.inbox.next;
    connection.responder = (request) =>
      this.answers.some(({ answers }) => answers === idKey(request.id))
        ? undefined
        : answerPings(request);
    let waiting: Output[] = [];
    for (const move of this.body.moves) {
      if (move.kind === 'out') waiting.push(move);
      else if (!this.stopped) await this.send(move);
      const due = waiting.filter((output) => this.isDue(output));
      waiting = waiting.filter((output) => !due.includes(output));
      for (const output of due) if (!this.stopped) await this.expect(output);
    }
    for (const output of waiting) if (!this.stopped) await this.expect(output);
    for (const [input, sent] of this.sent) if (!this.stopped) await this.drain(input, sent);
    for (const sent of this.sent.values()) sent.abandoned = true;
    connection.responder = answerPings;
    return this.failures;
  }

  /** An `out` that was written before its request waits for its turn. */
  private isDue({ method, id, request }: Output): boolean {
    if (method !== undefined) return !this.leads || this.sent.size > 0;
    if (id !== undefined) return request !== undefined && this.sent.has(request.input);
    return this.nextReply() !== undefined || this.mayStillReply();
  }

  private async send(input: Input): Promise<void> {
    if (this.sent.has(input)) return;
    const { connection } = this;
    const { answers, ids } = input;
    if (answers !== undefined) {
      const what = (): string => `a request from the server with id ${labelKey(answers)}`;
      const holds = (): boolean => this.sent.has(input) || connection.questions.has(answers);
      if (!(await this.wait(input, what, holds)) || this.sent.has(input)) return;
    }
    for (const id of ids.filter((each) => connection.watch.ledger.isOpen(each))) {
      const what = (): string => `the response to the earlier request with id ${labelKey(id)}`;
      if (!(await this.wait(input, what, () => !connection.watch.ledger.isOpen(id)))) return;
    }
    if (connection.transport.request) await this.keepOrder();
    if (!this.stopped) this.sent.set(input, connection.send(input.message));
  }

  /** Over HTTP messages travel apart, so the next one waits until the last has arrived. */
  private async keepOrder(): Promise<void> {
    const [input, last] = [...this.sent].at(-1) ?? [];
    if (input && last) {
      if (methodOf(last.message) === 'initialize' && !last.doubtful) await this.drain(input, last);
      const patience = last.calls.length > 0 ? GRACE_MS : this.target.timeoutMs;
      await this.connection.until(() => last.head !== undefined || last.ended, patience);
    }
    await this.connection.ready;
  }

  private async expect(output: Output): Promise<void> {
    if (output.method !== undefined) return this.expectArrival(output);
    if (output.id === undefined) return this.expectNextResponse(output);
    const call = output.request && this.sent.get(output.request.input)?.calls[output.request.index];
    if (!call) {
      const message = `no request of this case is left to be answered with id ${labelKey(output.id)}`;
      const hint = 'an out takes the response to an in of its own case, and 1 is not "1"';
      return this.fail({ code: 'unsent-id', message, hint, at: [...output.path, 'id'] });
    }
    if ((await this.awaitCall(output, call)) && call.reply)
      this.compare(output, call.reply, call.request);
  }

  private async expectNextResponse(output: Output): Promise<void> {
    const holds = (): boolean =>
      this.nextReply() !== undefined || !this.mayStillReply() || this.answerEarly();
    const last = [...this.sent.values()].at(-1);
    if (!(await this.wait(output, () => 'a response', holds, last))) return;
    const next = this.nextReply();
    if (next) return this.compare(output, next.reply, next.request);
    const broken = [...this.sent.values()]
      .flatMap((sent) => [...sent.calls, sent])
      .find(({ problem }) => problem);
    const message = 'no request of this case is left to be answered';
    const hint = 'a notification gets no response; to expect one from the server, give its method';
    this.stop(output, broken?.problem ?? { code: 'no-response', message, hint }, last?.message);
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
    for (const [input, { replies, calls, message }] of this.sent) {
      for (const reply of replies) {
        const index = calls.findIndex((call) => call.reply === reply);
        if (this.taken.has(reply) || this.isSpokenFor(input, index)) continue;
        if (!next || reply.number < next.reply.number)
          next = { reply, request: calls[index]?.request ?? message };
      }
    }
    return next;
  }

  private mayStillReply(): boolean {
    const { repliesOnExchange } = this.connection.transport;
    return [...this.sent].some(([input, sent]) => {
      if (sent.calls.some((call, index) => !isSettled(call) && !this.isSpokenFor(input, index)))
        return true;
      if (repliesOnExchange) return !sent.ended && (sent.doubtful || sent.calls.length === 0);
      return this.connection.watch.ledger.mayRefuse(sent) && !sent.problem;
    });
  }

  /** Takes the first match. Other notifications of that method are passed over, but explain a failure. */
  private async expectArrival(output: Output): Promise<void> {
    const { inbox, questions } = this.connection;
    const method = output.method ?? null;
    const { horizon } = inbox;
    let closest: Mismatch[] | undefined;
    let [decided, cameEarly] = [false, false];
    const consider = (arrival: Arrival): void => {
      const { message, number } = arrival;
      if (decided || arrival.taken || match(method, message.method).length > 0) return;
      const mismatches = match(output.expected, message);
      if (number < (this.progress.get(message.method) ?? 0)) {
        cameEarly ||= mismatches.length === 0;
        return;
      }
      if (!closest || mismatches.length < closest.length) closest = mismatches;
      // A request is waiting for its answer, so no better one will follow it.
      decided = arrival.taken = mismatches.length === 0 || message.id !== undefined;
      if (decided) this.progress.set(message.method, number);
    };
    for (const question of questions.values()) if (question.number < horizon) consider(question);
    let cursor = horizon;
    const holds = (): boolean => {
      for (const arrival of inbox.since(cursor)) consider(arrival);
      cursor = inbox.next;
      return decided;
    };
    const what = (): string =>
      typeof method === 'string' ? method : 'a message with such a method';
    const last = [...this.sent.values()].at(-1);
    const problem = await waitFor(this.connection, { ...this.target, what, holds, on: last });
    if (cameEarly && problem?.code === 'timeout') {
      const message = `${what()} came as expected here, but before the one that an earlier out took`;
      const hint = 'notifications of one method are expected in the order they are written';
      this.stop(output, { code: 'out-of-order', message, hint }, last?.message);
    } else if (closest && (!problem || problem.code === 'timeout')) {
      this.failures.push(
        ...failuresOf(closest, output.path, last && summarise(last.message ?? null)),
      );
    } else if (problem)
      this.stop(
        output,
        problem.code === 'timeout' ? (last?.problem ?? problem) : problem,
        last?.message,
      );
  }

  /** Awaits and drops what the case did not ask about, so that no later case meets it. */
  private async drain(input: Input, sent: Sent): Promise<void> {
    const { connection } = this;
    if (sent.doubtful) {
      const isOver = (): boolean =>
        connection.transport.repliesOnExchange
          ? sent.ended
          : sent.replies.length > 0 && sent.calls.every(isSettled);
      await connection.until(isOver, GRACE_MS);
      if (connection.lost && sent.replies.length === 0)
        this.stop(input, connection.lost, input.message);
      return;
    }
    for (const call of sent.calls) {
      if (!call.reply && !this.isOpenEnded(call)) await this.awaitCall(input, call);
    }
    if (sent.calls.length > 0) return;
    const what = (): string => `the server to accept ${label(input.message)}`;
    if (!(await this.wait(input, what, () => sent.ended || sent.head?.status === 202, sent)))
      return;
    if (sent.problem && !sent.replies.some((reply) => this.taken.has(reply))) {
      this.stop(input, sent.problem, input.message);
    } else if (methodOf(input.message) === 'notifications/initialized')
      await connection.session?.listen();
  }

  private isOpenEnded({ request, key }: Call): boolean {
    const cancels = ({ message }: Input): boolean =>
      methodOf(message) === 'notifications/cancelled' &&
      idKey(valueAt(message, 'params', 'requestId')) === key;
    return request.method === 'subscriptions/listen' || inputsOf(this.body).some(cancels);
  }

  private async awaitCall(move: Input | Output, call: Call): Promise<boolean> {
    const what = (): string => `the response to ${label(call.request)}`;
    const holds = (): boolean => isSettled(call) || this.answerEarly();
    if (!(await this.wait(move, what, holds, call.sent))) return false;
    if (call.problem) this.stop(move, call.problem, call.request);
    return !call.problem;
  }

  /** A response may depend on an answer that is written further down. Always false. */
  private answerEarly(): boolean {
    for (const input of this.answers) {
      if (this.sent.has(input) || !this.connection.questions.has(input.answers ?? '')) continue;
      this.sent.set(input, this.connection.send(input.message));
    }
    return false;
  }

  private compare(output: Output, reply: Reply, request?: Json): void {
    this.taken.add(reply);
    const mismatches = match(output.expected, reply.message);
    if (mismatches.length === 0) return;
    const sent = request === undefined ? undefined : summarise(request);
    const failures = failuresOf(mismatches, output.path, sent);
    const instead = wrongOutcome(failures, reply.message);
    this.failures.push(...(instead ? [instead] : failures));
  }

  private async wait(
    move: Input | Output,
    what: () => string,
    holds: () => boolean,
    on?: Sent,
  ): Promise<boolean> {
    const { timeoutMs, startTimeoutMs } = this.target;
    const problem = await waitFor(this.connection, { what, holds, timeoutMs, startTimeoutMs, on });
    if (problem) this.stop(move, problem, on?.message);
    return !problem;
  }

  private stop(move: Input | Output, problem: Problem, request?: Json): void {
    this.stopped = true;
    this.fail({
      ...problem,
      sent: request === undefined ? undefined : summarise(request),
      at: move.path,
      part: 'key',
    });
  }

  private fail(failure: Failure): void {
    this.failures.push(failure);
  }
}
