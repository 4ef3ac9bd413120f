import { readMessage, Refusal, requireLocal, requireSession, requireToken } from './guards.js';

/** Gives the request listener for Streamable HTTP at /mcp. */
export function endpoint({ token, sessions, answer }) {
  async function route(request) {
    const { url, method, headers } = request;
    requireLocal(headers);
    if (url.split('?')[0] !== '/mcp') throw new Refusal(404, 'Not found');
    requireToken(headers, token);

    if (method === 'POST') return post(await readMessage(request), headers);
    if (method !== 'DELETE') {
      throw new Refusal(405, 'Method not allowed', { headers: { Allow: 'POST, DELETE' } });
    }
    sessions.end(requireSession(headers, sessions), 'was closed');
    return { status: 204 };
  }

  async function post(message, headers) {
    const { id, method, params } = message;
    if (method === 'initialize' && id !== undefined) {
      const reply = answer(message);
      const issued = reply.result && {
        'Mcp-Session-Id': sessions.start(params.clientInfo.name).id,
      };
      return { status: 200, headers: issued, body: { id, ...reply } };
    }

    const session = requireSession(headers, sessions);
    if (method === 'notifications/cancelled') session.running.get(params?.requestId)?.abort();
    if (id === undefined || method === undefined) return { status: 202 };

    const running = new AbortController();
    session.running.set(id, running);
    const reply = await answer(message, { session, signal: running.signal });
    session.running.delete(id);
    // A cancelled request gets no response, and only an event stream can end without one.
    if (running.signal.aborted) {
      return { status: 200, headers: { 'Content-Type': 'text/event-stream' } };
    }
    return { status: 200, body: { id, ...reply } };
  }

  return async (request, response) => {
    const { status, headers, body } = await route(request).catch(explain);
    response.writeHead(status, { ...(body && { 'Content-Type': 'application/json' }), ...headers });
    response.end(body && JSON.stringify({ jsonrpc: '2.0', ...body }));
  };
}

function explain(error) {
  if (!(error instanceof Refusal)) {
    console.error(error);
    return explain(new Refusal(500, 'Internal error', { code: -32603 }));
  }
  const { status, headers, code, message } = error;
  return { status, headers, body: { error: { code, message } } };
}
