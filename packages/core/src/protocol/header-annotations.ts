import { describe, listed, show } from '../diagnostic/describe.js';
import { MAX_NESTING, formatPath, isObject, type Json, type Path } from '../json/value.js';

const KEYWORD = 'x-mcp-header';
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES = ['string', 'integer', 'boolean'];

/** Keywords whose keys are the author's own names, so that one of them is never an annotation. */
const SCHEMA_MAPS = new Set([
  'properties',
  'patternProperties',
  'dependentSchemas',
  'dependencies',
  '$defs',
  'definitions',
]);

const SCHEMA_HOLDERS = new Set([
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames', 'contentSchema'],
  ...['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'],
]);

export interface HeaderAnnotations {
  /** The lawful annotations: a lower-case name, and where its value lies in the arguments. */
  readonly mirrored: Map<string, Path>;
  /** Each path leads from the root of the schema to an `x-mcp-header` key. */
  readonly faults: { path: Path; message: string }[];
}

export function readHeaderAnnotations(inputSchema: Json | undefined): HeaderAnnotations {
  const found: HeaderAnnotations = { mirrored: new Map(), faults: [] };

  /** `argument` is undefined once the way here has taken a step other than `properties`. */
  function visit(schema: Json | undefined, path: Path, argument: Path | undefined): void {
    if (path.length > MAX_NESTING) return;
    if (Array.isArray(schema)) {
      schema.forEach((item, index) => {
        visit(item, [...path, index], undefined);
      });
    }
    if (!isObject(schema)) return;
    for (const [keyword, part] of Object.entries(schema)) {
      if (keyword === KEYWORD) {
        const message = adopt(part, schema.type, argument, found.mirrored);
        if (message !== undefined) found.faults.push({ path: [...path, KEYWORD], message });
      } else if (SCHEMA_HOLDERS.has(keyword)) {
        visit(part, [...path, keyword], undefined);
      } else if (SCHEMA_MAPS.has(keyword) && isObject(part)) {
        const reached = keyword === 'properties' ? argument : undefined;
        for (const [name, inner] of Object.entries(part)) {
          visit(inner, [...path, keyword, name], reached && [...reached, name]);
        }
      }
    }
  }

  visit(inputSchema, [], []);
  return found;
}

/** Adds an annotation to `mirrored`, or says why it is unlawful. */
function adopt(
  name: Json,
  type: Json | undefined,
  argument: Path | undefined,
  mirrored: Map<string, Path>,
): string | undefined {
  if (!argument?.length) {
    return `${KEYWORD} is allowed only on a property that is reached through "properties" alone`;
  }
  if (typeof name !== 'string' || !TOKEN.test(name)) {
    return `expected a header name of letters, digits and !#$%&'*+-.^_\`|~, got ${describe(name)}`;
  }
  // A null argument has a defined meaning (no header), so a nullable type is still primitive.
  const types = [type ?? []].flat().filter((one) => one !== 'null');
  if (!types.length || !types.every((one) => MIRRORED_TYPES.includes(one as string))) {
    const got = type === undefined ? 'no type' : `the type ${show(type, 80)}`;
    return `expected ${KEYWORD} on a property of type ${listed(MIRRORED_TYPES, 'or')}, got ${got}`;
  }
  const rival = mirrored.get(name.toLowerCase());
  if (rival) return `the header name ${show(name)} is already taken by ${formatPath(rival)}`;
  mirrored.set(name.toLowerCase(), argument);
  return undefined;
}
