import { tool } from '../catalogue.js';
import { MODERN, RpcError, failure, isObject, parse, success } from '../rpc.js';

const stdio = { transport: 'stdio' };
const modern = { protocol: MODERN };
const isPong = (message) => isObject(message.result) && Object.keys(message.result).length === 0;

/** Sends this in place of each empty result. */
const onPong = (change) => ({
  send: (message, next) => next(isPong(message) ? change(message) : message),
});
const onMethod = (wanted, change) => ({
  result: (result, { method }, context) => (method === wanted ? change(result, context) : result),
});
const onError = (code, change) => ({
  send: (message, next) => next(message.error?.code === code ? change(message) : message),
});
const onRequest = (applies, answer) => ({
  message: (message, next, context) =>
    isObject(message) && applies(message) ? answer(message, context, next) : next(),
});
const atStart = (text) => ({ ...stdio, start: () => void process.stdout.write(text) });
const latin1 = (message) =>
  Buffer.from(JSON.stringify({ ...message, result: { _meta: { note: 'é' } } }), 'latin1');
const deep = `{"jsonrpc":"2.0","method":"notifications/example","params":{"a":${'['.repeat(300)}${']'.repeat(300)}}}`;

/** Passes on what `change` makes of each chunk of stdin. */
const onChunk = (change) => ({
  ...stdio,
  start() {
    const { stdin } = process;
    const push = stdin.push.bind(stdin);
    stdin.push = (chunk, ...rest) => push(chunk && change(chunk), ...rest);
  },
});

const asksForRoots = (idOf) =>
  onRequest(
    ({ method }) => method === 'notifications/roots/list_changed',
    (_, { session, server }) => {
      const request = { jsonrpc: '2.0', id: idOf(server.state), method: 'roots/list' };
      if (session.capabilities?.roots) session.stream.event(JSON.stringify(request));
    },
  );

const toolThatSends = (method) => ({
  catalogue: ({ tools }) =>
    tools.push(
      tool('ask', {
        run(_, { send, server: { state } }) {
          send({ jsonrpc: '2.0', id: (state.asked = (state.asked ?? 0) + 1), method });
          return { content: [{ type: 'text', text: 'asked' }] };
        },
      }),
    ),
});

export default {
  banner: { rule: 'stdio/stdout-not-json', severity: 'error', ...atStart('notes 1.0 is ready\n') },
  'json-log': { rule: 'stdio/stdout-not-jsonrpc', ...atStart('{"level":"info"}\n') },
  'blank-line': { rule: 'stdio/stdout-blank', severity: 'warning', ...atStart('\n') },
  'deep-line': { rule: 'stdio/stdout-too-deep', ...atStart(`${deep}\n`) },
  'latin1-line': { rule: 'stdio/stdout-not-utf8', ...stdio, ...onPong(latin1) },
  'last-words-cut-short': {
    rule: 'stdio/stdout-unfinished',
    ...stdio,
    end: (exit) => process.stdout.write('{"jsonrpc":"2.0","meth', exit),
  },
  'indented-messages': {
    rule: 'stdio/stdout-not-json',
    ...stdio,
    hangs: true,
    ...onPong((message) => JSON.stringify(message, null, 2)),
  },

  'python-repr-body': {
    rule: 'http/body-not-json',
    ...onPong((message) => JSON.stringify(message).replaceAll('"', "'")),
  },
  'no-jsonrpc-member': {
    rule: 'http/body-not-jsonrpc',
    send: (message, next) => next(isObject(message) ? { ...message, jsonrpc: undefined } : message),
  },
  'result-and-error': {
    rule: 'http/body-not-jsonrpc',
    ...onPong((message) => ({ ...message, error: null })),
  },
  'latin1-body': { rule: 'http/body-not-utf8', ...onPong(latin1) },
  'deep-event': {
    rule: 'http/body-too-deep',
    options: { stream: true },
    ...onMethod('ping', (_, { send }) => void send(deep)),
  },
  'event-cut-short': {
    rule: 'http/body-unfinished',
    options: { stream: true },
    send(message, next, { call }) {
      next();
      if (isPong(message)) call.response.write('data: {"jsonrpc":"2.0","meth');
    },
  },

  'stray-response': {
    rule: 'jsonrpc/unasked-response',
    options: { stream: true },
    ...onMethod('ping', (_, { send }) => void send(success('nobody', {}))),
  },
  'answers-initialized': {
    rule: 'jsonrpc/unasked-response',
    ...stdio,
    ...onRequest(
      ({ id, method }) => id === undefined && method,
      () => success(null, {}),
    ),
  },
  'answers-twice': {
    rule: 'jsonrpc/second-response',
    options: { stream: true },
    send: (message, next) => void (isPong(message) ? [next(), next()] : next()),
  },
  'server-version-is-a-number': {
    rule: 'protocol/message-shape',
    severity: 'error',
    catalogue: ({ serverInfo }) => (serverInfo.version = 1),
  },
  'no-result-type': {
    rule: 'jsonrpc/result-type',
    ...modern,
    result: (result) => ({ ...result, resultType: undefined }),
  },

  'modern-ping': { rule: 'jsonrpc/no-server-requests', ...modern, ...toolThatSends('ping') },
  'modern-own-request': {
    rule: 'jsonrpc/no-server-requests',
    ...modern,
    ...toolThatSends('example/ask'),
  },
  'undeclared-roots': { rule: 'jsonrpc/client-capabilities', ...toolThatSends('roots/list') },
  'one-request-id': {
    rule: 'jsonrpc/server-request-ids',
    transport: 'sse',
    ...asksForRoots(() => 1),
  },
  'asks-for-roots': {
    rule: null,
    transport: 'sse',
    ...asksForRoots((state) => (state.asked = (state.asked ?? 0) + 1)),
  },

  'meta-key-with-space': {
    rule: 'protocol/meta-keys',
    catalogue: ({ tools }) => (tools[0]._meta = { 'my key': 1 }),
  },
  'bad-traceparent': {
    rule: 'protocol/meta-keys',
    ...modern,
    ...onMethod('tools/call', ({ _meta }) => void (_meta.traceparent = 'abc')),
  },
  'file-icon': {
    rule: 'protocol/icons',
    catalogue: ({ tools }) => (tools[0].icons = [{ src: 'file:///icon.png' }]),
  },

  'ping-says-pong': { rule: 'jsonrpc/ping', ...onMethod('ping', () => ({ pong: true })) },
  'no-ping': {
    rule: 'jsonrpc/ping',
    ...onRequest(
      ({ method }) => method === 'ping',
      ({ id }) => failure(id, -32601, 'method not found'),
    ),
  },
  'unknown-method-succeeds': {
    rule: 'jsonrpc/unknown-method',
    severity: 'error',
    ...onRequest(
      ({ method }) => method === 'example/no-such-method',
      ({ id }) => success(id, {}),
    ),
  },
  'unknown-method-is-internal': {
    rule: 'jsonrpc/unknown-method',
    severity: 'warning',
    ...onRequest(
      ({ method }) => method === 'toString',
      ({ id }) => failure(id, -32603, 'not a function'),
    ),
  },
  'unknown-notification-refused': {
    rule: 'jsonrpc/notifications',
    transport: 'sse',
    ...onRequest(
      ({ method }) => method === 'notifications/example/unknown',
      () => failure(null, -32601, 'method not found'),
    ),
  },
  'responses-in-lists': {
    rule: 'jsonrpc/unasked-batch',
    send: (message, next) => next(message.result ? [message] : message),
  },

  'id-zero-is-none': {
    rule: 'jsonrpc/request-ids',
    says: 'the id 0',
    ...onRequest(
      ({ id }) => id === 0,
      () => undefined,
    ),
  },
  'ids-become-strings': {
    rule: 'jsonrpc/request-ids',
    transport: 'sse',
    says: 'does not have its id',
    ...onRequest(
      ({ id }) => Number.isInteger(id),
      (message, _, next) => next({ ...message, id: String(message.id) }),
    ),
  },
  'ids-of-32-bits': {
    rule: 'jsonrpc/request-ids',
    ...onRequest(
      ({ id }) => Number.isInteger(id),
      (message, _, next) => next({ ...message, id: message.id | 0 }),
    ),
  },
  'reads-latin1': {
    rule: 'jsonrpc/unicode',
    line: (text, next) => next(Buffer.from(text).toString('latin1')),
  },
  'wants-a-brace-first': {
    rule: 'jsonrpc/json-syntax',
    line: (text, next) => next(text.startsWith(' ') ? '' : text),
  },
  'refuses-foreign-meta': {
    rule: 'jsonrpc/extra-fields',
    ...onRequest(
      ({ params }) => params?._meta?.traceparent,
      ({ id }) => failure(id, -32602, 'unknown field'),
    ),
  },
  'decodes-each-read': {
    rule: 'stdio/split-message',
    ...onChunk((chunk) => Buffer.from(chunk.toString())),
  },
  'two-lines-a-read': {
    rule: 'stdio/joined-messages',
    hangs: true,
    // Only the rule's own write is cut, since other messages meet in one read by chance.
    ...onChunk((chunk) =>
      Buffer.from(
        chunk.toString('latin1').replace(/^(.*"tools\/list"}\n)(.*"tools\/list"}\n){2}$/, '$1'),
        'latin1',
      ),
    ),
  },
  'id-in-a-shared-variable': {
    rule: 'jsonrpc/pipelining',
    ...onRequest(
      ({ id, method, params }) => method === 'tools/list' && !params && /^mcp-assay-\d+$/.test(id),
      async ({ id }, { session }, next) => {
        session.current = id;
        await new Promise((resolve) => setTimeout(resolve, 15));
        const response = await next();
        return response && { ...response, id: session.current };
      },
    ),
  },
  'limits-rate': {
    rule: null,
    async http(call, next) {
      const { state } = call.server;
      if (state.serving >= 8) return call.reply(429);
      state.serving = (state.serving ?? 0) + 1;
      await new Promise((resolve) => setImmediate(resolve));
      state.serving--;
      return next();
    },
  },
  'drops-long-lines': {
    rule: 'jsonrpc/large-message',
    line: (text, next) => text.length < 2 ** 16 && next(),
  },
  'limits-bodies': {
    rule: null,
    http: (call, next) => (call.body.length > 2 ** 16 ? call.reply(413) : next()),
  },
  'refuses-batches': {
    rule: 'jsonrpc/batch',
    protocol: '2025-03-26',
    line: (text, next) => next(text.startsWith('[') ? '[]' : text),
  },

  'exits-on-garbage': {
    rule: 'jsonrpc/survives-malformed',
    severity: 'error',
    ...stdio,
    line: (text, next) => (parse(text) === undefined ? process.exit(1) : next()),
  },
  'unknown-methods-ignored': {
    rule: 'jsonrpc/unknown-method',
    severity: 'error',
    hangs: true,
    transport: 'stdio',
    check: { rules: ['jsonrpc/unknown-method', 'capabilities', 'completion'] },
    catalogue: ({ capabilities }) => delete capabilities.prompts,
    async message(message, next) {
      const response = await next();
      const isUnknown = response?.error?.code === -32601 || /^prompts/.test(message?.method);
      return isUnknown ? undefined : response;
    },
  },
  'null-spoils-the-session': {
    rule: 'jsonrpc/survives-malformed',
    says: 'after the message null',
    message(message, next, { session }) {
      const response = session.spoilt ? failure(message.id, -32603, 'broken') : next();
      session.spoilt ||= message === null;
      return response;
    },
  },
  'ignores-garbage': {
    rule: 'jsonrpc/parse-error',
    severity: 'warning',
    transport: 'sse',
    line: (text, next) => parse(text) !== undefined && next(),
  },
  'garbage-is-internal': {
    rule: 'jsonrpc/parse-error',
    transport: 'sse',
    ...onError(-32700, () => failure(null, -32603, 'oops')),
  },
  'garbage-gets-500': {
    rule: 'jsonrpc/parse-error',
    says: 'status 500',
    line: (text, next, { call }) => (text.startsWith('this') ? call.reply(500) : next()),
  },
  'serves-jsonrpc-1': { rule: 'jsonrpc/invalid-request', without: ['jsonrpc'] },
  'serves-null-id': { rule: 'jsonrpc/invalid-request', without: ['id'] },
  'code-is-a-string': {
    rule: 'jsonrpc/error-object',
    ...onError(-32601, ({ id }) => failure(id, '-32601', 'method not found')),
  },
  'parse-error-without-message': {
    rule: 'jsonrpc/error-object',
    transport: 'sse',
    ...onError(-32700, () => failure(null, -32700)),
  },
  'reserved-code': {
    rule: 'jsonrpc/reserved-codes',
    ...modern,
    catalogue: ({ tools }) =>
      tools.push(tool('busy', { run: () => Promise.reject(new RpcError(-32050, 'busy')) })),
  },
};
