import { McpServer, ResourceTemplate } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';

const contents = (uri, text) => ({ contents: [{ uri: uri.href, mimeType: 'text/plain', text }] });

export function createSumServer() {
  const server = new McpServer({ name: 'sum', version: '1.0.0' });

  server.registerTool(
    'add',
    {
      description: 'Add two numbers',
      inputSchema: { a: z.number(), b: z.number() },
      outputSchema: { total: z.number() },
      annotations: { readOnlyHint: true },
    },
    ({ a, b }) => ({
      content: [{ type: 'text', text: JSON.stringify({ total: a + b }) }],
      structuredContent: { total: a + b },
    }),
  );

  server.registerResource('about', 'sum://about', { mimeType: 'text/plain' }, (uri) =>
    contents(uri, 'Adds numbers.'),
  );
  server.registerResource(
    'double',
    new ResourceTemplate('sum://double/{number}', { list: undefined }),
    { mimeType: 'text/plain' },
    (uri, { number }) => contents(uri, String(2 * Number(number))),
  );

  server.registerPrompt(
    'explain',
    { description: 'Explain a sum', argsSchema: { sum: z.string() } },
    ({ sum }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Explain ${sum}.` } }],
    }),
  );

  return server;
}
