import type { Problem } from '../diagnostic/problem.js';
import { valueAt, type JsonObject } from '../json/value.js';
import type { Revision } from '../protocol/revisions.js';
import { VERSION } from '../version.js';
import type { Connection } from './connection.js';
import { isSettled, type Sent } from './ledger.js';
import { waitFor } from './patience.js';
import type { Target } from './target.js';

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

type Limits = Pick<Target, 'timeoutMs' | 'startTimeoutMs'>;

/** Sends a request under an id of the runner's own, and waits for what becomes of it. */
export async function ask(
  connection: Connection,
  method: string,
  params: JsonObject | undefined,
  { timeoutMs, startTimeoutMs }: Limits,
): Promise<Answer> {
  const id = connection.nextId();
  const sent = connection.send({ jsonrpc: '2.0', id, method, ...(params && { params }) });
  const problem = await waitFor(connection, {
    what: () => `the response to ${method}`,
    holds: () => sent.calls.every(isSettled),
    timeoutMs,
    startTimeoutMs,
    on: sent,
  });
  const [call] = sent.calls;
  return { sent, response: call?.reply?.message, problem: problem ?? call?.problem };
}

/** The legacy handshake. The answer is that to `initialize`. */
export async function shakeHands(
  connection: Connection,
  params: JsonObject,
  limits: Limits,
): Promise<Answer> {
  const answer = await ask(connection, 'initialize', params, limits);
  if (valueAt(answer.response, 'result') === undefined) return answer;
  await connection.ready;
  const sent = connection.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  await connection.until(() => sent.ended, limits.timeoutMs);
  // Some servers offer the GET stream only from here on.
  await connection.session?.listen();
  return answer;
}
