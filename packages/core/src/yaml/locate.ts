import { isAlias, isMap, isScalar, isSeq, visit, type ParsedNode } from 'yaml';
import type { Position } from '../diagnostic/problem.js';
import type { Path } from '../json/value.js';
import { positionIn, type Section } from './section.js';
import { isMergeKey, parseSyntax, startOf, type Syntax } from './syntax.js';

interface Place {
  readonly section: Section;
  readonly syntax: Syntax;
  readonly node: ParsedNode;
}

interface Entry {
  readonly key?: Place;
  readonly value: Place;
}

/** The last few documents: the problems of one come together, and its anchors' are near. */
const recent = new Map<Section, Place>();
const KEPT = 4;

export function locate(section: Section, path: Path, part: 'key' | 'value'): Position {
  const root = rootOf(section);
  if (!root) return positionIn(section, 0);
  const { entry, whole } = walk(root, path);
  const place = (whole && part === 'key' && entry.key) || entry.value;
  return positionIn(place.section, startOf(place.node, place.syntax));
}

export function sourceOf(section: Section, path: Path): string | undefined {
  const root = rootOf(section);
  if (!root) return undefined;
  const { entry, whole } = walk(root, path);
  const { node } = entry.value;
  if (!whole || node === entry.key?.node) return undefined;
  return isScalar(node) && node.type === 'PLAIN' ? node.source : undefined;
}

/** Nothing for a document so large that only the quick reader takes it. */
function rootOf(section: Section): Place | undefined {
  let root = recent.get(section);
  if (!root) {
    const syntax = parseSyntax(section.text);
    if ('code' in syntax || !syntax.root) return undefined;
    root = { section, syntax, node: syntax.root };
  }
  recent.delete(section);
  recent.set(section, root);
  if (recent.size > KEPT) recent.delete(recent.keys().next().value as Section);
  return root;
}

function walk(root: Place, path: Path): { entry: Entry; whole: boolean } {
  let entry: Entry = { value: follow(root) };
  for (const step of path) {
    const next = child(entry.value, step);
    if (!next) return { entry, whole: false };
    entry = next;
  }
  return { entry, whole: true };
}

function child(parent: Place, step: string | number): Entry | undefined {
  const { node } = parent;
  const inner = (it: ParsedNode): Place => follow({ ...parent, node: it });
  if (isSeq(node)) {
    const item = typeof step === 'number' ? node.items[step] : undefined;
    return item && { value: inner(item) };
  }
  if (!isMap(node)) return undefined;

  const merges: Place[] = [];
  for (const { key, value } of node.items) {
    const name = isAlias(key) ? inner(key).node : key;
    if (isMergeKey(key)) merges.push(inner(value ?? key));
    else if (isScalar(name) && name.source === String(step)) {
      return { key: { ...parent, node: key }, value: inner(value ?? key) };
    }
  }
  for (const merge of merges) {
    for (const source of isSeq(merge.node) ? merge.node.items : [merge.node]) {
      const found = child(follow({ ...merge, node: source }), step);
      if (found) return found;
    }
  }
  return undefined;
}

/** From an alias to the value that it stands for. */
function follow(place: Place): Place {
  const { section, syntax, node } = place;
  if (!isAlias(node)) return place;
  const own = lastAnchor(syntax, node.source, node.range[0]);
  if (own) return { section, syntax, node: own };
  const earlier = section.borrowed?.get(node.source);
  const lender = earlier && rootOf(earlier);
  if (!lender) return place;
  const lent = lastAnchor(lender.syntax, node.source, Infinity);
  return lent ? { ...lender, node: lent } : place;
}

function lastAnchor({ root }: Syntax, name: string, before: number): ParsedNode | undefined {
  let found: ParsedNode | undefined;
  visit(root, {
    Value(_key, node) {
      const parsed = node as ParsedNode;
      if (parsed.anchor === name && parsed.range[0] <= before) found = parsed;
    },
  });
  return found;
}
