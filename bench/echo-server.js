// As little server as possible, so that the runner's own cost is what the benchmark sees.
import { createInterface } from 'node:readline';

const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1.0.0' },
  }),
  'tools/list': () => ({
    tools: [
      {
        name: 'echo',
        annotations: { readOnlyHint: true },
        inputSchema: {
          type: 'object',
          properties: { message: { type: 'string' } },
          required: ['message'],
        },
      },
    ],
  }),
  'tools/call': (params) => ({ content: [{ type: 'text', text: params.arguments.message }] }),
};

createInterface({ input: process.stdin }).on('line', (request) => {
  const { id, method, params } = JSON.parse(request);
  if (id === undefined) return;
  const reply = Object.hasOwn(results, method)
    ? { result: results[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  const line = `${JSON.stringify({ jsonrpc: '2.0', id, ...reply })}\n`;
  if (params?.arguments?.ms) setTimeout(() => process.stdout.write(line), params.arguments.ms);
  else process.stdout.write(line);
});
