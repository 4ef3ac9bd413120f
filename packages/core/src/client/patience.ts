import { count, describeDuration, listed, show } from '../diagnostic/describe.js';
import type { Problem } from '../diagnostic/problem.js';
import { methodOf } from '../protocol/message.js';
import type { Connection } from './connection.js';
import type { Sent } from './ledger.js';

/** After something that looks like a botched response, a proper one is unlikely to follow. */
const AFTER_BOTCH_MS = 1000;
const SLICE_MS = 250;

export interface Wait {
  /** Completes "waiting for …". */
  readonly what: () => string;
  readonly holds: () => boolean;
  readonly timeoutMs: number;
  /** When the timeout started, if that was before this wait. */
  readonly began?: number;
  /** Replaces the timeout while a process that was just started has not said anything. */
  readonly startTimeoutMs: number;
  /** The exchange on which it should come. */
  readonly on?: Sent;
}

/** Waits for a condition, or says what was awaited and what came instead. */
export async function waitFor(connection: Connection, wait: Wait): Promise<Problem | undefined> {
  const { watch, inbox } = connection;
  const { began = performance.now() } = wait;
  const [firstArrival, botched] = [inbox.next, watch.botched];
  const unfinished = (): string | undefined =>
    wait.on?.exchange?.unfinished() ?? connection.transport.unfinished();
  const isStarting = (): boolean =>
    !connection.transport.request &&
    !connection.waitedForStart &&
    !watch.spoke &&
    watch.botched === 0 &&
    !unfinished()?.startsWith('{"');

  let deadline = began + wait.timeoutMs;
  let cutShort = false;
  for (;;) {
    const starting = isStarting();
    const left =
      (starting ? connection.openedAt + wait.startTimeoutMs : deadline) - performance.now();
    if (await connection.until(wait.holds, Math.max(0, Math.min(left, SLICE_MS)))) return undefined;
    if (connection.lost) return connection.lost;
    if (starting && left > 0) deadline = performance.now() + wait.timeoutMs;
    else if (left <= SLICE_MS) break;
    if (watch.botched > botched && deadline > performance.now() + AFTER_BOTCH_MS) {
      deadline = performance.now() + AFTER_BOTCH_MS;
      cutShort = true;
    }
  }

  const starting = isStarting();
  connection.waitedForStart = true;
  const half = unfinished();
  if (half !== undefined) connection.spoilt = true;
  const instead = [
    half !== undefined && `half a message (${show(half, 80)})`,
    watch.botched > botched && 'a broken frame',
    describeArrivals(connection, firstArrival),
  ].filter((part) => typeof part === 'string');
  const came = instead.length > 0 ? `got only ${listed(instead)}` : 'nothing came';
  const waited = describeDuration(starting ? wait.startTimeoutMs : wait.timeoutMs);
  return {
    code: 'timeout',
    message: `${cutShort ? 'gave up' : `timed out after ${waited}`} waiting for ${wait.what()}: ${came}`,
    hint: hintFor(connection, {
      starting,
      half: half !== undefined,
      botched: watch.botched > botched,
    }),
  };
}

function describeArrivals({ inbox }: Connection, since: number): string | undefined {
  if (inbox.next === since) return undefined;
  const methods = new Set([...inbox.since(since)].map(({ message }) => methodOf(message)));
  return `${count(inbox.next - since, 'other message')} (${[...methods].slice(0, 3).join(', ')})`;
}

function hintFor(
  { questions, transport }: Connection,
  { starting, half, botched }: Record<'starting' | 'half' | 'botched', boolean>,
): string | undefined {
  const [question] = questions.values();
  if (question) {
    const { message } = question;
    return `the server's own request ${methodOf(message)} (id ${show(message.id ?? null)}) has no answer`;
  }
  if (half) return transport.request ? undefined : 'end each message with a line break, and flush';
  if (starting)
    return 'the server has not said anything: if it serves HTTP, give --url; if it is slow to start, raise --start-timeout';
  return botched ? undefined : 'if the server needs longer, raise --timeout';
}
