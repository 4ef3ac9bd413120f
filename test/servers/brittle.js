// Each tool has one fault that only some inputs reach. With --mended it has none.
import { createInterface } from 'node:readline';

const mended = process.argv.includes('--mended');
const only = process.argv
  .find((word) => word.startsWith('--only='))
  ?.slice(7)
  .split(',');
const write = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));

const string = { type: 'string' };
const integer = { type: 'integer' };
const fail = (message) => (id) => write({ id, error: { code: -32603, message } });
const answer = (id, structuredContent = { size: 1 }) =>
  write({ id, result: { content: [], structuredContent } });
const refuse = (id) => write({ id, result: { content: [], isError: true } });
const depth = (node) => 1 + Math.max(0, ...(node.kids ?? []).map(depth));
const node = {
  type: 'object',
  properties: { kids: { type: 'array', items: { $ref: '#/$defs/node' } } },
};

// The schema of the argument `value`, the values that reach the fault, and the fault.
const tools = {
  empty: [string, (v) => v === '', () => process.exit(3)],
  late_exit: [
    { type: 'boolean' },
    (v) => v,
    (id) =>
      process.stdout.write(
        `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":{"content":[],"structuredContent":{"size":1}}}\n`,
      ) && process.exit(4),
  ],
  zero: [integer, (v) => v === 0, () => {}],
  long: [string, (v) => v.length > 255, fail('the buffer is full')],
  emoji: [string, (v) => /\p{Emoji_Presentation}/u.test(v), fail('cannot encode')],
  limit: [{ ...integer, minimum: 1, maximum: 5000 }, (v) => v === 5000, fail('out of range')],
  leap_day: [{ ...string, format: 'date' }, (v) => v.endsWith('02-29'), fail('no such day')],
  nullable: [{ anyOf: [string, { type: 'null' }] }, (v) => v === null, fail('null has no length')],
  pattern: [{ ...string, pattern: '^[A-C]-[0-9]{2}$' }, (v) => v[0] === 'C', fail('no shelf')],
  tree: [{ $ref: '#/$defs/node' }, (v) => depth(v) > 2, fail('too deep')],
  unsorted: [
    { type: 'array', items: integer },
    (v) => v.length > 2 && v[1] > v[2],
    fail('not sorted'),
  ],
  file_path: [
    { ...string, description: 'The path to a file' },
    (v) => v.endsWith('two words'),
    fail('split'),
  ],
  lines: [
    string,
    (v) => v.includes('\n'),
    (id) => (console.log('debug: a line break'), answer(id)),
  ],
  twice: [{ enum: ['a', 'b', 'c'] }, (v) => v === 'c', (id) => (answer(id), answer(id))],
  negative: [integer, (v) => v < 0, (id) => answer(id, { size: -1 })],
  lax: [{ ...integer, maximum: 10 }, () => false],
};

function fits(schema, value) {
  if (schema.$ref) return fits(node, value);
  if (schema.anyOf) return schema.anyOf.some((branch) => fits(branch, value));
  if (schema.enum) return schema.enum.includes(value);
  const { type, minimum = -Infinity, maximum = Infinity, pattern = '' } = schema;
  if (type === 'null') return value === null;
  if (type === 'integer') return Number.isInteger(value) && value >= minimum && value <= maximum;
  if (type === 'array') return Array.isArray(value) && value.every((v) => fits(schema.items, v));
  if (type !== 'object') return typeof value === type && new RegExp(pattern).test(value);
  return (
    value?.constructor === Object && (!('kids' in value) || fits(node.properties.kids, value.kids))
  );
}

const listed = Object.entries(tools).map(([name, [value]]) => ({
  name,
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object', properties: { value }, required: ['value'], $defs: { node } },
  outputSchema: { type: 'object', properties: { size: { ...integer, minimum: 0 } } },
}));
const extras = [
  { name: 'wipe', inputSchema: { type: 'object' } },
  {
    name: 'remote',
    annotations: { readOnlyHint: true },
    inputSchema: { type: 'object', $ref: 'other.json' },
  },
];

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  if (method === 'initialize') {
    const serverInfo = { name: 'brittle', version: '1.0.0' };
    return write({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo },
    });
  }
  if (method === 'tools/list') {
    const offered = only
      ? [...listed, ...extras].filter(({ name }) => only.includes(name))
      : listed;
    return write({ id, result: { tools: offered } });
  }
  if (method !== 'tools/call')
    return write({ id, error: { code: -32601, message: 'unknown method' } });
  const [schema, reaches, fault] = tools[params.name];
  const { value } = params.arguments;
  if (!fits(params.name === 'lax' && !mended ? integer : schema, value)) return refuse(id);
  return !mended && reaches(value) ? fault(id) : answer(id);
});
