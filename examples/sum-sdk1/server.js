// A server on version 1 of the official TypeScript SDK: stdio, or Streamable HTTP with --port N.
import { parseArgs } from 'node:util';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createSumServer } from './sum.js';

const { port } = parseArgs({ options: { port: { type: 'string' } } }).values;

if (port === undefined) {
  await createSumServer().connect(new StdioServerTransport());
} else {
  const { serveHttp } = await import('./http.js');
  serveHttp(createSumServer, Number(port));
}
