export const text = (words) => ({ content: [{ type: 'text', text: words }] });
export const structured = (value) => ({ ...text(JSON.stringify(value)), structuredContent: value });

const PIXEL = Buffer.from('89504e470d0a1a0a', 'hex').toString('base64');

const object = (properties = {}) => ({
  type: 'object',
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const field = (type, description, more) => ({ type, description, ...more });
const says = (words) => ({ messages: [{ role: 'user', content: { type: 'text', text: words } }] });

/** A sound tool that is marked as read-only, with `more` laid over it. */
export const tool = (name, more) => ({
  name,
  description: `The ${name} tool, which is there to be checked.`,
  inputSchema: object(),
  annotations: { readOnlyHint: true, openWorldHint: false },
  run: () => text('done'),
  ...more,
});

export const resource = (name, more) => ({
  uri: `note://fixed/${name}`,
  name,
  description: `The ${name} note.`,
  mimeType: 'text/plain',
  read: (uri) => ({ contents: [{ uri, mimeType: 'text/plain', text: `This is ${name}.` }] }),
  ...more,
});

export const prompt = (name, more) => ({
  name,
  description: `The ${name} prompt.`,
  get: () => says(name),
  ...more,
});

const tools = () => [
  tool('echo', {
    inputSchema: object({ text: field('string', 'What to say.') }),
    run: (args) => text(args.text),
  }),
  tool('add', {
    inputSchema: object({ a: field('number', 'One term.'), b: field('number', 'The other.') }),
    outputSchema: object({ sum: field('number', 'Their sum.') }),
    run: ({ a, b }) => structured({ sum: a + b }),
  }),
  tool('count', {
    run(_, context) {
      context.log('debug', 'counting');
      context.log('info', 'still counting');
      for (const step of [1, 2, 3]) context.progress(step, 3);
      return text('1, 2, 3');
    },
  }),
  tool('locate', {
    inputSchema: object({
      region: field('string', 'Where to look.', { 'x-mcp-header': 'Region' }),
    }),
    run: ({ region }) => text(`found in ${region}`),
  }),
  tool('erase', {
    annotations: { readOnlyHint: false, destructiveHint: true },
    run(_, { server }) {
      server.state.erased = true;
      return text('erased');
    },
  }),
];

export const createCatalogue = () => ({
  serverInfo: { name: 'faulty', version: '1.0.0' },
  capabilities: {
    tools: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  },
  tools: tools(),
  resources: [
    resource('welcome', {
      icons: [{ src: `data:image/png;base64,${PIXEL}`, mimeType: 'image/png', sizes: ['1x1'] }],
      _meta: { 'com.example/kind': 'greeting' },
    }),
    resource('farewell'),
    resource('pixel', {
      mimeType: 'image/png',
      read: (uri) => ({ contents: [{ uri, mimeType: 'image/png', blob: PIXEL }] }),
    }),
  ],
  templates: [
    {
      uriTemplate: 'note://day/{day}',
      name: 'day',
      description: 'The note of one day.',
      mimeType: 'text/plain',
      read: resource('a day').read,
    },
  ],
  prompts: [
    prompt('greet', {
      arguments: [{ name: 'name', description: 'Whom to greet.', required: true }],
      get: ({ name }) => says(`Greet ${name}.`),
    }),
    prompt('summarise'),
    prompt('review'),
  ],
  completions: ['monday', 'tuesday'],
});
