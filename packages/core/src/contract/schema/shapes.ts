import { stringifyJson } from '../../json/text.js';
import {
  isInteger,
  isObject,
  typeOf,
  valueAt,
  type Json,
  type JsonObject,
} from '../../json/value.js';
import { Undecidable, type SchemaDocument } from './document.js';
import { opaquesOf, type Opaque } from './opaque.js';

const MAX_DEPTH = 200;
const TYPES = ['null', 'boolean', 'integer', 'fraction', 'string', 'array', 'object'] as const;

type Type = (typeof TYPES)[number];

/** One way to satisfy a schema, with no union or `$ref` left: a value must fit all its `nodes`. */
interface Way {
  readonly nodes: readonly JsonObject[];
  readonly opaques: readonly Opaque[];
}

/** A way, for the values of one type. */
export interface Shape extends Way {
  readonly type: Type;
  /** As JSON, where only some are allowed. */
  readonly values?: ReadonlySet<string>;
}

/** Whatever satisfies all the `schemas` has one of these shapes. */
export function shapesOf(schemas: readonly Json[], document: SchemaDocument, depth = 0): Shape[] {
  return waysOf({ allOf: [...schemas] }, document, depth).flatMap((way) => {
    const lists = way.nodes.flatMap((node) => [
      ...(Array.isArray(node.enum) ? [node.enum] : []),
      ...(node.const === undefined ? [] : [[node.const]]),
    ]);
    document.spend(1 + way.nodes.length + lists.flat().length);
    return TYPES.filter((type) => way.nodes.every((node) => admits(node, type))).flatMap((type) => {
      const all = type === 'null' ? [[null]] : type === 'boolean' ? [[false, true]] : [];
      const [first, ...rest] = [...lists, ...all].map(
        (list) => new Set(list.filter((it) => typeFor(it) === type).map((it) => stringifyJson(it))),
      );
      const values = first && new Set([...first].filter((it) => rest.every((set) => set.has(it))));
      return values?.size === 0 ? [] : [{ ...way, type, values }];
    });
  });
}

function typeFor(value: Json): Type {
  const type = typeOf(value);
  return type !== 'number' ? type : isInteger(value) ? 'integer' : 'fraction';
}

function admits(node: JsonObject, type: Type): boolean {
  if (type === 'fraction' && isInteger(node.multipleOf)) return false;
  if (node.type === undefined || (type === 'null' && node.nullable === true)) return true;
  const named = [node.type].flat();
  return named.includes(type) || (named.includes('number') && /integer|fraction/.test(type));
}

function waysOf(schema: Json, document: SchemaDocument, depth: number): Way[] {
  if (depth > MAX_DEPTH) throw new Undecidable(`it goes more than ${MAX_DEPTH} levels deep`);
  document.spend();
  if (!isObject(schema)) return schema === false ? [] : [{ nodes: [], opaques: [] }];
  const inner = (part: Json): Way[] => waysOf(part, document, depth + 1);
  const { $ref, allOf, anyOf, oneOf } = schema;
  const opaques = opaquesOf(schema, document);
  const factors = Array.isArray(allOf) ? allOf.map(inner) : [];
  if (typeof $ref === 'string') factors.push(inner(document.follow($ref)));
  if (Array.isArray(anyOf)) factors.push(anyOf.flatMap(inner));
  if (Array.isArray(oneOf)) {
    factors.push(oneOf.flatMap(inner));
    // Where branches overlap, a wider branch refuses more.
    const branches = oneOf.map((branch) => shapesOf([branch], document, depth + 1));
    const overlaps = (a: Shape[], b: Shape[]): boolean =>
      a.some((x) => b.some((y) => !areApart(x, document, y, document)));
    if (branches.some((a, at) => branches.slice(at + 1).some((b) => overlaps(a, b))))
      opaques.push({ keyword: 'oneOf', digest: document.digest({ oneOf }) });
  }
  return factors.reduce(
    (ways, factor) =>
      ways.flatMap((a) =>
        factor.map((b) => {
          document.spend(1 + (a.nodes.length + b.nodes.length + a.opaques.length) / 4);
          return { nodes: [...a.nodes, ...b.nodes], opaques: [...a.opaques, ...b.opaques] };
        }),
      ),
    [{ nodes: [schema], opaques }],
  );
}

export const requiredBy = ({ nodes }: Shape): string[] =>
  nodes.flatMap(({ required }) => (Array.isArray(required) ? (required as string[]) : []));

/** True only if no value has both shapes: by type, by value, or by a property that is a tag. */
export function areApart(a: Shape, inA: SchemaDocument, b: Shape, inB: SchemaDocument): boolean {
  inA.spend();
  if (a.type !== b.type) return true;
  if (a.values && b.values) {
    inA.spend(a.values.size / 10);
    return ![...a.values].some((value) => b.values?.has(value));
  }
  if (a.type !== 'object') return false;
  return [...requiredBy(a), ...requiredBy(b)].some((name) => {
    const [ours, theirs] = [tagsOf(a, name, inA), tagsOf(b, name, inB)];
    return ours && theirs && !ours.some((tag) => theirs.includes(tag));
  });
}

function tagsOf({ nodes }: Shape, name: string, document: SchemaDocument): string[] | undefined {
  document.spend(nodes.length / 4);
  for (const node of nodes) {
    const property = valueAt(node, 'properties', name);
    if (!isObject(property) || '$ref' in property) continue;
    const tags = property.const === undefined ? property.enum : [property.const];
    if (!Array.isArray(tags)) continue;
    document.spend(tags.length);
    return tags.map((tag) => stringifyJson(tag));
  }
  return undefined;
}
