import { flags } from './settings.js';

const LEGACY = (flags.revisions ?? '2024-11-05,2025-03-26,2025-06-18,2025-11-25').split(',');
const capabilities = { tools: {} };
export const cacheable = { ttlMs: 0, cacheScope: 'private' };

export const isModern = (message) =>
  message?.params?._meta?.['io.modelcontextprotocol/protocolVersion'] !== undefined;

const results = {
  initialize: ({ params }) => ({
    protocolVersion: LEGACY.find((known) => known === params?.protocolVersion) ?? LEGACY.at(-1),
    capabilities,
    serverInfo: { name: 'scripted', version: '1.0.0' },
  }),
  'server/discover': () => ({ supportedVersions: ['2026-07-28'], capabilities, ...cacheable }),
  ping: () => ({}),
  'tools/list': (request) => ({
    tools: [{ name: 'echo', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }],
    ...(isModern(request) && cacheable),
  }),
  'tools/call': ({ params }) => ({
    content: [{ type: 'text', text: JSON.stringify(params?.arguments ?? {}) }],
  }),
  'prompts/get': ({ params }) => ({
    messages: [
      { role: 'user', content: { type: 'text', text: JSON.stringify(params?.arguments) } },
    ],
  }),
  'resources/read': (request) => ({
    contents: [{ uri: request.params?.uri, text: `at ${request.params?.uri}` }],
    ...(isModern(request) && cacheable),
  }),
  echo: ({ params }) => params,
  seen: (_, { channel, earlier }) => ({
    pid: process.pid,
    cwd: process.cwd(),
    env: Object.fromEntries(
      Object.entries(process.env).filter(([name]) => /^SCRIPTED_/.test(name)),
    ),
    headers: channel.headers,
    messages: earlier,
  }),
};
if (flags.era === 'modern') delete results.initialize;
if (flags.era === 'legacy') delete results['server/discover'];

export const complete = (request, result) => ({
  result: { ...(isModern(request) && { resultType: 'complete' }), ...result },
});

/** What a correct server answers, without `jsonrpc` and `id`. */
export function usualAnswer(request, context) {
  if (typeof request?.method !== 'string')
    return { error: { code: -32600, message: 'Invalid request' } };
  if (!Object.hasOwn(results, request.method))
    return { error: { code: -32601, message: 'Method not found' } };
  return complete(request, results[request.method](request, context));
}
