// The notes server on the official TypeScript SDK: stdio, or Streamable HTTP with --port N.
import { parseArgs } from 'node:util';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createNotesServer } from './notes.js';

const { port } = parseArgs({ options: { port: { type: 'string' } } }).values;

if (port === undefined) {
  serveStdio(createNotesServer);
} else {
  const { serveHttp } = await import('./http.js');
  serveHttp(createNotesServer, Number(port));
}
