import { setTimeout as sleep } from 'node:timers/promises';
import {
  inputRequired,
  inputResponse,
  McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { offerPrompts } from './prompts.js';

// Outside the factory, because the SDK makes a server for each connection or request.
const notes = new Map();
let lastId = 0;

const readOnly = { readOnlyHint: true };
const structured = (value) => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

export function createNotesServer() {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });

  server.registerTool(
    'add',
    {
      description: 'Add two numbers',
      inputSchema: z.object({ a: z.number(), b: z.number() }),
      outputSchema: z.object({ total: z.number() }),
      annotations: readOnly,
    },
    ({ a, b }) => structured({ total: a + b }),
  );

  server.registerTool(
    'create_note',
    {
      description: 'Save a note',
      inputSchema: z.object({ title: z.string(), body: z.string().default('') }),
      outputSchema: z.object({ id: z.string() }),
    },
    ({ title, body }) => {
      const id = String(++lastId);
      notes.set(id, { id, title, body });
      return structured({ id });
    },
  );

  server.registerTool(
    'list_notes',
    {
      description: 'List the saved notes',
      outputSchema: z.object({
        notes: z.array(z.object({ id: z.string(), title: z.string(), body: z.string() })),
      }),
      annotations: readOnly,
    },
    () => structured({ notes: [...notes.values()] }),
  );

  server.registerTool(
    'delete_note',
    {
      description: 'Delete a note, once the user confirms',
      inputSchema: z.object({ id: z.string() }),
      outputSchema: z.object({ deleted: z.boolean() }),
    },
    ({ id }, { mcpReq }) => {
      const answer = inputResponse(mcpReq.inputResponses, 'confirm');
      if (answer.kind === 'missing') {
        // For a legacy client the SDK turns this into a request of its own, then calls again.
        const confirm = inputRequired.elicit({
          message: `Delete note ${id}?`,
          requestedSchema: z.object({ confirm: z.boolean() }),
        });
        return inputRequired({ inputRequests: { confirm } });
      }
      const confirmed = answer.action === 'accept' && answer.content?.confirm === true;
      return structured({ deleted: confirmed && notes.delete(id) });
    },
  );

  server.registerTool(
    'count',
    {
      description: 'Count up to a number, reporting progress',
      inputSchema: z.object({ to: z.int().min(0).max(100) }),
      outputSchema: z.object({ counted: z.int() }),
      annotations: readOnly,
    },
    async ({ to }, { mcpReq }) => {
      const progressToken = mcpReq._meta?.progressToken;
      for (let progress = 1; progressToken !== undefined && progress <= to; progress++) {
        const params = { progressToken, progress, total: to };
        await mcpReq.notify({ method: 'notifications/progress', params });
      }
      return structured({ counted: to });
    },
  );

  server.registerTool(
    'sleep',
    {
      description: 'Do nothing for a while, unless cancelled',
      inputSchema: z.object({ seconds: z.number().min(0).max(600) }),
      annotations: readOnly,
    },
    async ({ seconds }, { mcpReq: { signal } }) => {
      try {
        return await sleep(seconds * 1000, structured({ slept: seconds }), { signal });
      } finally {
        if (signal.aborted) console.error('sleep was cancelled');
      }
    },
  );

  server.registerResource('about', 'notes://about', { mimeType: 'text/plain' }, (uri) => ({
    contents: [{ uri: uri.href, mimeType: 'text/plain', text: 'Notes are kept in memory.' }],
  }));

  server.registerResource(
    'note',
    new ResourceTemplate('note://{id}', { list: undefined }),
    { mimeType: 'application/json' },
    (uri, { id }) => {
      if (!notes.has(id)) throw new ResourceNotFoundError(uri.href);
      const text = JSON.stringify(notes.get(id));
      return { contents: [{ uri: uri.href, mimeType: 'application/json', text }] };
    },
  );

  offerPrompts(server);
  return server;
}
