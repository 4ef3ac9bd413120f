import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import addFormats from 'ajv-formats';
import fc from 'fast-check';

const ref = (name) => ({ $ref: `#/$defs/${name}` });
const nameOf = (schema) => schema.$ref.split('/').at(-1);
const having = (key, schema) => ({
  type: 'object',
  required: [key],
  properties: { [key]: schema },
});

const EXAMPLES = { uri: 'file:///a%20b.txt', byte: 'aGk=', 'uri-template': 'file:///{name}' };

/** A revision's official schema, as the kinds of message that a server sends. */
export function officialKinds(folder, revision) {
  const text = readFileSync(join(folder, 'mcp-schema', `${revision}.json`), 'utf8');
  const defs = JSON.parse(
    text.replaceAll('#/definitions/', '#/$defs/').replace('"definitions":', '"$defs":'),
  ).$defs;
  const modern = revision >= '2026-07-28';
  // The TypeScript source, which is the authority, allows null and fractions here.
  if (modern) defs.JSONObject = { type: 'object' };
  const ajv = addFormats(
    new Ajv({ strict: false, inlineRefs: false, validateSchema: false, code: { optimize: false } }),
  );
  ajv.addSchema({ $defs: defs }, 'mcp');

  const kinds = [];
  const add = (name, answers, ...allOf) => {
    const schema = JSON.parse(JSON.stringify({ allOf }).replaceAll('"#/', '"mcp#/'));
    kinds.push({
      name,
      answers,
      messages: arbitrary({ allOf }, defs),
      accepts: ajv.compile(schema),
    });
  };
  const members = (union) => defs[union]?.anyOf.map(nameOf) ?? [];
  const response = ref(defs.JSONRPCResultResponse ? 'JSONRPCResultResponse' : 'JSONRPCResponse');
  const result = (name, method, type = 'complete') => {
    const tag = modern ? [having('result', having('resultType', { const: type }))] : [];
    add(`${name} for ${method}`, method, response, having('result', ref(name)), ...tag);
  };

  for (const name of members('ServerRequest'))
    add(name, undefined, ref('JSONRPCRequest'), ref(name));
  for (const name of members('ServerNotification')) {
    add(name, undefined, ref('JSONRPCNotification'), ref(name));
  }
  for (const request of members('ClientRequest')) {
    const name = request.replace(/Request$/, 'Result');
    const method = defs[request].properties.method.const;
    result(name in defs ? name : 'Result', method);
    if (defs[`${name}Response`]?.properties.result.anyOf) {
      result('InputRequiredResult', method, 'input_required');
    }
  }
  if (defs.CreateTaskResult) result('CreateTaskResult', 'tools/call');
  for (const name of Object.keys(defs)) {
    if (defs[name].properties?.error) add(name, 'tools/call', ref(name));
  }
  return kinds;
}

/** Makes one schema of two that both apply. It knows only what the official schemas need. */
function merge(a, b, defs) {
  const [first, second] = [flatten(a, defs), flatten(b, defs)];
  if (second.anyOf) return { anyOf: second.anyOf.map((one) => merge(first, one, defs)) };
  const properties = { ...first.properties };
  for (const [key, schema] of Object.entries(second.properties ?? {})) {
    properties[key] = key in properties ? { allOf: [properties[key], schema] } : schema;
  }
  const required = [...(first.required ?? []), ...(second.required ?? [])];
  return { ...first, ...second, properties, required };
}

function flatten(schema, defs) {
  if (schema.$ref) return flatten(defs[nameOf(schema)], defs);
  return schema.allOf ? schema.allOf.reduce((a, b) => merge(a, b, defs), {}) : schema;
}

function arbitrary(given, defs) {
  const schema = flatten(given, defs);
  const inner = (part) => arbitrary(part, defs);
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(inner));
  if (Array.isArray(schema.type)) return fc.oneof(...schema.type.map((type) => inner({ type })));
  if (schema.type === 'array') return fc.array(inner(schema.items), { minLength: 1, maxLength: 2 });
  if (schema.type === 'object') {
    const fields = Object.entries(schema.properties ?? {}).map(([key, part]) => {
      const optional = !schema.required?.includes(key);
      return [key, optional ? fc.option(inner(part), { nil: undefined, freq: 6 }) : inner(part)];
    });
    const rest = schema.additionalProperties;
    if (rest && Object.keys(rest).length) fields.push(['extra', inner(rest)]);
    return fc.record(Object.fromEntries(fields));
  }
  const scalars = {
    string: [EXAMPLES[schema.format] ?? 'text'],
    integer: [0, 7],
    number: [0, 0.5, 1],
    boolean: [true, false],
    null: [null],
  };
  return fc.constantFrom(...(scalars[schema.type] ?? [null, 'text', 1.5]));
}
