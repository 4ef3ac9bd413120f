import type { Problem } from '../diagnostic/problem.js';
import type { Json, JsonObject } from '../json/value.js';
import { methodOf } from '../protocol/message.js';
import type { Revision } from '../protocol/revisions.js';
import { VERSION } from '../version.js';
import type { Connection, SendOptions } from './connection.js';
import { isSettled, type Sent } from './ledger.js';
import { waitFor, type Wait } from './patience.js';

export const CLIENT_INFO = { name: 'mcp-assay', version: VERSION };

export function initializeParams(revision: Revision, capabilities: JsonObject = {}): JsonObject {
  return { protocolVersion: revision, capabilities, clientInfo: CLIENT_INFO };
}

export interface Answer {
  readonly sent: Sent;
  readonly response?: JsonObject;
  /** Why there is no response. */
  readonly problem?: Problem;
}

export type Limits = Pick<Wait, 'timeoutMs' | 'startTimeoutMs' | 'began'>;

/** Sends a request under an id of the runner's own. */
export function put(
  connection: Connection,
  method: string,
  params: Json | undefined,
  options?: SendOptions,
): Sent {
  const id = connection.nextId();
  return connection.send(
    { jsonrpc: '2.0', id, method, ...(params !== undefined && { params }) },
    options,
  );
}

/** Waits for what becomes of one request. */
export async function awaitAnswer(
  connection: Connection,
  sent: Sent,
  { timeoutMs, startTimeoutMs, began }: Limits,
): Promise<Answer> {
  const what = (): string => `the response to ${methodOf(sent.message)}`;
  const holds = (): boolean => sent.calls.every(isSettled);
  const problem = await waitFor(connection, {
    what,
    holds,
    timeoutMs,
    startTimeoutMs,
    began,
    on: sent,
  });
  const [call] = sent.calls;
  return { sent, response: call?.reply?.message, problem: problem ?? call?.problem };
}

export function ask(
  connection: Connection,
  method: string,
  params: Json | undefined,
  limits: Limits,
): Promise<Answer> {
  return awaitAnswer(connection, put(connection, method, params), limits);
}

/** The legacy handshake. The answer is that to `initialize`. */
export async function shakeHands(
  connection: Connection,
  params: JsonObject,
  limits: Limits,
): Promise<Answer> {
  const answer = await ask(connection, 'initialize', params, limits);
  if (answer.response?.result !== undefined) await finishHandshake(connection, limits);
  return answer;
}

/** What follows a successful `initialize`. */
export async function finishHandshake(connection: Connection, limits: Limits): Promise<void> {
  await connection.ready;
  const sent = connection.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  await connection.until(() => sent.ended, limits.timeoutMs);
  // Some servers offer the GET stream only from here on.
  await connection.session?.listen();
}
