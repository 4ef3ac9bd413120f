import { isObject, type Json, type JsonObject } from '../../json/value.js';

export const UNIONS = ['allOf', 'anyOf', 'oneOf'];

/** They say something to a reader, and nothing to a validator. */
export const WORDING = ['title', 'description', '$comment', 'examples', 'deprecated'];

/** Their values are maps of schemas. */
export const NAMED = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
];

/** Their values are schemas, or lists of them. */
export const NESTED = [
  ...UNIONS,
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ...['not', 'if', 'then', 'else'],
];

export function mapSubschemas(schema: JsonObject, change: (part: Json) => Json): JsonObject {
  const changed = (key: string, value: Json): Json => {
    if (NESTED.includes(key)) return Array.isArray(value) ? value.map(change) : change(value);
    if (!NAMED.includes(key) || !isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, change(part)]));
  };
  return Object.fromEntries(Object.entries(schema).map(([key, it]) => [key, changed(key, it)]));
}

/** Every text under `keyword`, at any depth. It looks into data too, which errs towards caution. */
export function refsIn(value: Json, keyword = '$ref', found: string[] = []): string[] {
  if (typeof value !== 'object' || value === null) return found;
  if (isObject(value) && typeof value[keyword] === 'string') found.push(value[keyword]);
  for (const part of Object.values(value)) refsIn(part, keyword, found);
  return found;
}
