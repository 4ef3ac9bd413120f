import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { Connection } from './connection.js';
import type { Answer } from './handshake.js';

/** Problems that say nothing about a message, because it never got to a server. */
const NOT_DELIVERED = ['connection-refused', 'host-not-found', 'tls-error', 'redirect-refused'];

export const wasNotDelivered = ({ code }: Problem): boolean => NOT_DELIVERED.includes(code);

/** The error for a server that could not be started or reached. */
export function unreachable(connection: Connection, problem: Problem): AssayError {
  const { code, hint } = problem;
  const message =
    code === 'server-exited' ? `${problem.message} before it answered` : problem.message;
  return new AssayError('server', {
    code,
    message,
    hint,
    stderr: connection.tree?.log.tail() || undefined,
  });
}

/**
 * Why the answer to a first request shows that there is no server to talk to, if it does. A
 * refusal that comes from an MCP server is an answer.
 */
export function absence({ sent, response, problem }: Answer): Problem | undefined {
  const status = sent.head?.status ?? 0;
  if (status === 401) return sent.problem ?? problem;
  if (response) return undefined;
  return problem?.code === 'http-status' && [400, 422, 500, 501].includes(status)
    ? undefined
    : problem;
}
