import { createHash, timingSafeEqual } from 'node:crypto';
import { isMessage, REVISION } from './protocol.js';

const MAX_BODY_BYTES = 1024 * 1024;
const LOOPBACK = /^https?:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export class Refusal extends Error {
  constructor(status, message, { code = -32600, headers } = {}) {
    super(message);
    Object.assign(this, { status, code, headers });
  }
}

/** Keeps out web pages, also those whose name has been pointed at this machine. */
export function requireLocal({ host, origin }) {
  if (!LOOPBACK.test(`http://${host}`)) throw new Refusal(403, 'Host not allowed');
  if (origin !== undefined && !LOOPBACK.test(origin)) throw new Refusal(403, 'Origin not allowed');
}

// Digests have equal lengths, which a comparison in constant time needs.
const digest = (text) => createHash('sha256').update(text).digest();

export function requireToken({ authorization = '' }, token) {
  const given = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
  if (given && timingSafeEqual(digest(given), digest(token))) return;
  const challenge = `Bearer realm="guarded"${given ? ', error="invalid_token"' : ''}`;
  throw new Refusal(401, 'Unauthorized', { headers: { 'WWW-Authenticate': challenge } });
}

export function requireSession(headers, sessions) {
  const { 'mcp-session-id': id, 'mcp-protocol-version': revision = REVISION } = headers;
  if (id === undefined) throw new Refusal(400, 'Mcp-Session-Id is required');
  const session = sessions.use(id);
  if (!session) throw new Refusal(404, 'Session not found');
  if (revision !== REVISION) throw new Refusal(400, 'Unsupported MCP-Protocol-Version');
  return session;
}

export async function readMessage(request) {
  const { accept = '*/*', 'content-type': type = '' } = request.headers;
  if (!/application\/(json|\*)|\*\/\*/i.test(accept)) throw new Refusal(406, 'Replies are JSON');
  if (!/^application\/json\s*(;|$)/i.test(type)) throw new Refusal(415, 'The body must be JSON');

  const chunks = [];
  let size = 0;
  // Reads to the end even past the limit, because a client that is cut off never sees the status.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  if (size > MAX_BODY_BYTES) throw new Refusal(413, 'The body is larger than 1 MiB');

  let message;
  try {
    message = JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new Refusal(400, 'Parse error', { code: -32700 });
  }
  if (!isMessage(message)) throw new Refusal(400, 'Invalid request');
  return message;
}
