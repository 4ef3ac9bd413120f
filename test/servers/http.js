import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { receive } from './actions.js';
import { isModern } from './answers.js';
import { flags, record } from './settings.js';

const SSE = { 'content-type': 'text/event-stream' };
/** Each open session's GET stream, or nothing while it has none. */
const sessions = new Map();
const streams = new EventEmitter();
let counter = 0;

/** The channel of one HTTP reply, whose head goes out with the first bytes. */
function channelOn(reply, { headers, session, json } = {}) {
  return {
    headers,
    before: json ? '' : 'data: ',
    after: json ? '' : '\n\n',
    write(bytes) {
      if (!reply.headersSent)
        reply.writeHead(200, json ? { 'content-type': 'application/json' } : SSE);
      return new Promise((done) => reply.writableEnded || reply.write(bytes, done));
    },
    end: () => (reply.headersSent ? reply : reply.writeHead(202)).end(),
    status: ({ status, headers, body }) => reply.writeHead(status, headers).end(body),
    hangUp: () => reply.destroy(),
    forget: () => sessions.delete(session),
    async aside() {
      return channelOn(sessions.get(session) ?? (await once(streams, session))[0]);
    },
    async pause() {
      const id = `event-${++counter}`;
      await this.write(`id: ${id}\nretry: 10\ndata:\n\n`);
      reply.end();
      [reply] = await once(streams, id);
    },
  };
}

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

async function streamable({ method, headers }, body, reply) {
  const message = parsed(body);
  let session = headers['mcp-session-id'];
  if (flags.stateless || flags.era === 'modern' || isModern(message)) {
    if (method !== 'POST') return reply.writeHead(405).end();
  } else if (message?.method === 'initialize' && session === undefined) {
    session = `session-${++counter}`;
    sessions.set(session, undefined);
    reply.setHeader('mcp-session-id', session);
  } else if (session === undefined) return reply.writeHead(400).end('no session');
  else if (!sessions.has(session)) return reply.writeHead(404).end('unknown session');

  if (method === 'DELETE') {
    sessions.get(session)?.end();
    sessions.delete(session);
    reply.end();
  } else if (method === 'GET') {
    reply.writeHead(200, SSE).flushHeaders();
    const resumed = headers['last-event-id'];
    if (resumed === undefined) sessions.set(session, reply);
    streams.emit(resumed ?? session, reply);
  } else {
    const channel = channelOn(reply, { headers, session, json: flags.json });
    reply.on('close', () => reply.writableEnded || record({ dropped: message }));
    await receive(body, channel);
    channel.end();
  }
}

async function older({ method, url, headers }, body, reply) {
  if (method === 'GET') {
    const endpoint = `/sse/${++counter}`;
    sessions.set(endpoint, reply);
    reply.writeHead(200, SSE).write(`event: endpoint\ndata: ${endpoint}\n\n`);
  } else if (sessions.has(url)) {
    reply.writeHead(202).end('Accepted');
    const { aside, ...channel } = channelOn(sessions.get(url), { headers, session: url });
    await receive(body, channel);
  } else reply.writeHead(405).end();
}

async function handle(request, reply) {
  const { method, url, headers } = request;
  record({ http: method, url, headers });
  const body = await text(request).catch(() => undefined);
  if (body === undefined) return;
  if (flags.token && headers.authorization !== `Bearer ${flags.token}`)
    reply.writeHead(401).end(`not accepted: ${headers.authorization ?? 'no credential'}`);
  else if (!url.startsWith(flags.sse ? '/sse' : '/mcp')) reply.writeHead(404).end('not here');
  else await (flags.sse ? older : streamable)(request, body, reply);
}

export function serveHttp() {
  const server = flags.cert
    ? createSecureServer({ cert: readFileSync(flags.cert), key: readFileSync(flags.key) }, handle)
    : createServer(handle);
  server.listen(Number(flags.port), '127.0.0.1', () =>
    console.log(`listening on ${server.address().port}`),
  );
}
