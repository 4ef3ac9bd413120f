export const INVALID_PARAMS = -32602;

export class RpcError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

const revisions = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
const notes = new Map();

const string = { type: 'string' };
const number = { type: 'number' };
const object = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  required,
});

const tools = [
  {
    name: 'add',
    description: 'Add two numbers',
    inputSchema: object({ a: number, b: number }),
    outputSchema: object({ total: number }),
    annotations: { readOnlyHint: true },
    call: ({ a, b }) => ({ total: a + b }),
  },
  {
    name: 'create_note',
    description: 'Save a note',
    inputSchema: object({ title: string, body: string }, ['title']),
    outputSchema: object({ id: string }),
    call({ title, body = '' }) {
      const id = String(notes.size + 1);
      notes.set(id, { id, title, body });
      return { id };
    },
  },
  {
    name: 'list_notes',
    description: 'List the saved notes',
    inputSchema: object({}),
    outputSchema: object({
      notes: { type: 'array', items: object({ id: string, title: string, body: string }) },
    }),
    annotations: { readOnlyHint: true },
    call: () => ({ notes: [...notes.values()] }),
  },
];

const about = { uri: 'notes://about', name: 'about', mimeType: 'text/plain' };
const note = { uriTemplate: 'note://{id}', name: 'note', mimeType: 'application/json' };
const summarize = {
  name: 'summarize',
  description: 'Ask for a summary of the notes on a topic',
  arguments: [{ name: 'topic', required: true }],
};

const text = (value) => ({ type: 'text', text: value });

function callTool({ name, arguments: args = {} }) {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) throw new RpcError(INVALID_PARAMS, `Unknown tool: ${name}`);

  const { properties, required } = tool.inputSchema;
  for (const [key, { type }] of Object.entries(properties)) {
    if (typeof args?.[key] === type) continue;
    if (args?.[key] === undefined && !required.includes(key)) continue;
    return { isError: true, content: [text(`${key} must be a ${type}`)] };
  }
  const structuredContent = tool.call(args);
  return { content: [text(JSON.stringify(structuredContent))], structuredContent };
}

function readResource({ uri }) {
  if (uri === about.uri) {
    return { contents: [{ uri, mimeType: about.mimeType, text: 'Notes are kept in memory.' }] };
  }
  const found = notes.get(/^note:\/\/(.+)$/.exec(uri)?.[1]);
  if (!found) throw new RpcError(-32002, `Resource not found: ${uri}`);
  return { contents: [{ uri, mimeType: note.mimeType, text: JSON.stringify(found) }] };
}

function getPrompt({ name, arguments: args }) {
  if (name !== summarize.name) throw new RpcError(INVALID_PARAMS, `Unknown prompt: ${name}`);
  if (typeof args?.topic !== 'string') throw new RpcError(INVALID_PARAMS, 'topic is required');
  return { messages: [{ role: 'user', content: text(`Summarize my notes on ${args.topic}.`) }] };
}

export const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion: revisions.includes(protocolVersion) ? protocolVersion : revisions[0],
    capabilities: { tools: {}, resources: {}, prompts: {} },
    serverInfo: { name: 'notes', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: tools.map(({ call, ...tool }) => tool) }),
  'tools/call': callTool,
  'resources/list': () => ({ resources: [about] }),
  'resources/templates/list': () => ({ resourceTemplates: [note] }),
  'resources/read': readResource,
  'prompts/list': () => ({ prompts: [summarize] }),
  'prompts/get': getPrompt,
};
