// Answers each call with what its arguments say.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const inputSchema = { type: 'object' };
const tools = [
  { name: 'say', description: 'Says it back', inputSchema, annotations: { readOnlyHint: true } },
  { name: 'total', inputSchema, outputSchema: { type: 'object', required: ['total'] } },
];

const methods = {
  initialize: ({ protocolVersion }) => ({
    result: {
      protocolVersion,
      capabilities: { tools: {}, prompts: {}, resources: {}, logging: {} },
      serverInfo: { name: 'parrot', version: '1' },
    },
  }),
  ping: () => ({ result: {} }),
  'logging/setLevel': () => ({ result: {} }),
  'tools/list': () => ({ result: { tools } }),
  'resources/read': ({ uri }) => ({ result: { contents: [{ uri, text: 'read' }] } }),
  'prompts/get': () => ({
    result: { messages: [{ role: 'user', content: { type: 'text', text: 'asked' } }] },
  }),
  'tools/call'({ arguments: { text = '', result, error, files = {}, log, later, silent } }) {
    for (const [name, content] of Object.entries(files)) writeFileSync(name, content);
    if (log) send({ method: 'notifications/message', params: log });
    if (later) setTimeout(send, 50, { method: 'notifications/message', params: later });
    if (silent) return undefined;
    return error ? { error } : { result: { content: [{ type: 'text', text }], ...result } };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = (methods[method] ?? (() => ({ error: { code: -32601, message: method } })))(
    params,
  );
  if (answer) send({ id, ...answer });
}
