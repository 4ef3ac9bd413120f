import {
  isAlias,
  isMap as isMapNode,
  isScalar,
  type Alias,
  type ParsedNode,
  type Scalar,
  type YAMLMap,
} from 'yaml';
import { clip, show } from '../diagnostic/describe.js';
import { suggest } from '../diagnostic/nearest.js';
import type { Problem } from '../diagnostic/problem.js';
import { Tagged, isMap, type Tree, type TreeMap } from '../json/tagged.js';
import { MAX_NESTING, setOwn } from '../json/value.js';
import { isMergeKey } from './keys.js';
import { tooDeep, type Mistake } from './mistake.js';
import type { Content } from './quick.js';
import { STANDARD_TAGS, resolvePlain, resolveStandard } from './scalar.js';
import { positionIn, type Section } from './section.js';
import { parseSyntax, startOf, type Syntax } from './syntax.js';

const TAG_PREFIX = 'tag:yaml.org,2002:';
const MAX_MISTAKES = 20;
/** How many values aliases may add. A string counts as one more for each 16 characters. */
const MAX_EXPANSION = { document: 1_000_000, file: 10_000_000 };

/** A value with what it would come to if every alias in it were written out. */
interface Measured {
  value: Tree;
  size: number;
  height: number;
  tags: Set<string> | undefined;
}

interface Anchor {
  /** Missing if its document could not be parsed. */
  readonly section?: Section;
  /** Missing while the anchored value is still being read. */
  measured?: Measured;
}

/** Reads any YAML, and names its mistakes. One serves a file: as in Go, anchors last to its end. */
export class FullReader {
  readonly anchors = new Map<string, Anchor>();
  expansion = 0;

  read(section: Section): Content | Problem[] {
    const syntax = parseSyntax(section.text);
    const place = ({ offset, ...mistake }: Mistake): Problem => ({
      ...mistake,
      position: positionIn(section, offset),
    });
    if ('code' in syntax) {
      // Otherwise each later use of this document's anchors would be reported too.
      for (const [name] of section.text.matchAll(/(?<=(?:^|[\s,[{])&)[^\s,[\]{}]+/g)) {
        this.anchors.set(name, { measured: leaf({}) });
      }
      return [place(syntax)];
    }
    const conversion = new Conversion(this, section, syntax);
    const { value, tags = new Set<string>() } = conversion.node(syntax.root, 0);
    const { mistakes, usesBrokenAnchor } = conversion;
    return mistakes.length || usesBrokenAnchor ? mistakes.map(place) : { value, tags };
  }
}

function leaf(value: Tree): Measured {
  const size = typeof value === 'string' ? 1 + (value.length >> 4) : 1;
  return { value, size, height: 0, tags: undefined };
}

function include(whole: Measured, part: Measured, levels = 1): void {
  whole.size += part.size;
  whole.height = Math.max(whole.height, part.height + levels);
  for (const tag of part.tags ?? []) (whole.tags ??= new Set()).add(tag);
}

class Conversion {
  readonly mistakes: Mistake[] = [];
  usesBrokenAnchor = false;
  readonly #file: FullReader;
  readonly #section: Section;
  readonly #syntax: Syntax;
  readonly #borrowed = new Map<string, Section>();
  #expansion = 0;

  constructor(file: FullReader, section: Section, syntax: Syntax) {
    this.#file = file;
    this.#section = section;
    this.#syntax = syntax;
  }

  /** `depth` is the number of lists and maps around the node. */
  node(node: ParsedNode | null, depth: number): Measured {
    if (node === null) return leaf(null);
    if (isAlias(node)) return this.#alias(node, depth);
    const anchor: Anchor = { section: this.#section };
    if (node.anchor !== undefined) this.#file.anchors.set(node.anchor, anchor);

    const tag = this.#tagName(node);
    const measured = isScalar(node) ? this.#scalar(node, tag) : this.#collection(node, tag, depth);
    if (tag !== undefined && !STANDARD_TAGS.has(tag)) {
      measured.value = new Tagged(tag, measured.value);
      (measured.tags ??= new Set()).add(tag);
    }
    return (anchor.measured = measured);
  }

  #tagName(node: ParsedNode): string | undefined {
    const { tag } = node;
    if (tag === undefined) return undefined;
    if (tag.startsWith(TAG_PREFIX)) return tag.slice(TAG_PREFIX.length);
    const name = clip(tag, 40);
    if (tag.startsWith('!')) {
      const instead = tag === '!' ? 'as in !!re' : `write !${name}`;
      const hint = `a tag starts with two: ${instead}; if this is meant as text, put it in quotes`;
      this.#refuse(node, 'yaml-single-bang', `the tag ${name} has only one !`, hint);
    } else this.#refuse(node, 'yaml-tag', `unknown tag ${name}`, 'write a tag as !!name');
    return 'str';
  }

  #scalar(node: Scalar.Parsed, tag: string | undefined): Measured {
    const text = node.source;
    if (tag !== undefined && STANDARD_TAGS.has(tag)) {
      const value = resolveStandard(text, tag);
      return value === undefined ? this.#wrongType(node, show(text, 40), tag) : leaf(value);
    }
    const value = node.type === 'PLAIN' ? resolvePlain(text, tag) : text;
    if (value !== undefined) return leaf(value);
    const message = `${clip(text, 40)} is not a number that JSON can carry`;
    return this.#refuse(node, 'yaml-number', message, 'if this is meant as text, put it in quotes');
  }

  #collection(
    node: Exclude<ParsedNode, Alias | Scalar>,
    tag: string | undefined,
    depth: number,
  ): Measured {
    if (depth >= MAX_NESTING) return this.#note(tooDeep(node.range[0]));
    const [own, noun] = isMapNode(node) ? ['map', 'a map'] : ['seq', 'a list'];
    if (tag !== own && tag !== undefined && STANDARD_TAGS.has(tag)) {
      if (node.tag?.startsWith(TAG_PREFIX)) this.#wrongType(node, noun, tag);
    }
    if (isMapNode(node)) return this.#map(node, depth);
    const list: Measured = { ...leaf(null), height: 1 };
    list.value = node.items.map((item) => {
      const part = this.node(item, depth + 1);
      include(list, part);
      return part.value;
    });
    return list;
  }

  #map(node: YAMLMap.Parsed, depth: number): Measured {
    const value: TreeMap = {};
    const map: Measured = { ...leaf(value), height: 1 };
    const written = new Set<string>();
    for (const pair of node.items) {
      if (isMergeKey(pair.key)) {
        this.#merge(map, value, pair.value ?? pair.key, depth);
        continue;
      }
      const key = this.#key(pair.key, depth + 1);
      if (key !== undefined && written.has(key)) {
        const hint = 'remove or rename one; if a new document starts here, put --- before it';
        this.#refuse(pair.key, 'yaml-duplicate-key', `the key ${show(key, 40)} is repeated`, hint);
      }
      const part = this.node(pair.value, depth + 1);
      if (key === undefined) continue;
      written.add(key);
      setOwn(value, key, part.value);
      include(map, part);
      map.size += key.length >> 4;
    }
    return map;
  }

  /** A map's own keys win over merged ones, and an earlier merge over a later one. */
  #merge(map: Measured, value: TreeMap, node: ParsedNode, depth: number): void {
    const before = this.mistakes.length;
    const merged = this.node(node, depth);
    const sources = Array.isArray(merged.value) ? merged.value : [merged.value];
    include(map, merged, Array.isArray(merged.value) ? -1 : 0);
    if (sources.every(isMap)) {
      for (const [key, part] of sources.flatMap((source) => Object.entries(source))) {
        if (!Object.hasOwn(value, key)) setOwn(value, key, part);
      }
    } else if (this.mistakes.length === before) {
      const message = '<< merges only an untagged map, or a list of them';
      this.#refuse(node, 'yaml-merge', message, 'write <<: *name, where &name marks a map');
    }
  }

  /** A key is the text that was written: `1.0: x` has the key `1.0`. */
  #key(node: ParsedNode, depth: number): string | undefined {
    if (isScalar(node) && (node.tag === undefined || node.tag === `${TAG_PREFIX}str`)) {
      if (node.anchor !== undefined) this.node(node, depth);
      if (node.source !== '' || node.type !== 'PLAIN') return node.source;
    } else if (isAlias(node)) {
      const { value } = this.#alias(node, depth);
      if (typeof value === 'string') return value;
    }
    const hint = 'put the key in quotes; a tag goes on the value, after the colon';
    this.#refuse(node, 'yaml-complex-key', 'a key must be plain text, as in JSON', hint);
    return undefined;
  }

  #alias(node: Alias.Parsed, depth: number): Measured {
    const name = node.source;
    const { anchors } = this.#file;
    const anchor = anchors.get(name);
    if (!anchor) {
      const known = anchors.size > 0 && anchors.size <= 20;
      const hint = known
        ? suggest(name, [...anchors.keys()], 'anchors')
        : `mark an earlier value with &${name}; if this is meant as text, put it in quotes`;
      return this.#refuse(node, 'yaml-alias', `the alias *${name} has no anchor before it`, hint);
    }
    if (!anchor.measured) {
      const message = `the alias *${name} is inside the value that it stands for`;
      return this.#refuse(node, 'yaml-alias-cycle', message, 'JSON has no cycles: remove it');
    }
    if (!anchor.section) this.usesBrokenAnchor = true;
    else if (anchor.section !== this.#section) {
      this.#section.borrowed = this.#borrowed.set(name, anchor.section);
    }
    if (depth + anchor.measured.height > MAX_NESTING) return this.#note(tooDeep(node.range[0]));
    return this.#expand(node, anchor.measured);
  }

  #expand(node: Alias.Parsed, measured: Measured): Measured {
    if (this.#expansion > MAX_EXPANSION.document) return leaf({});
    this.#expansion += measured.size;
    const scope = this.#expansion > MAX_EXPANSION.document ? 'document' : 'file';
    if (scope === 'file' && this.#file.expansion + measured.size <= MAX_EXPANSION.file) {
      this.#file.expansion += measured.size;
      return measured;
    }
    this.#expansion = Infinity;
    const message = `aliases expand past the limit of ${MAX_EXPANSION[scope]} values in a ${scope}`;
    return this.#refuse(node, 'yaml-alias-limit', message, 'use fewer or smaller aliases');
  }

  #wrongType(node: ParsedNode, what: string, tag: string): Measured {
    const hint = 'change the value, or remove the tag';
    return this.#refuse(node, 'yaml-tag', `${what} does not fit the tag !!${tag}`, hint);
  }

  #refuse(node: ParsedNode, code: string, message: string, hint: string): Measured {
    if (this.mistakes.length >= MAX_MISTAKES) return leaf({});
    return this.#note({ code, offset: startOf(node, this.#syntax), message, hint });
  }

  /** Gives a stand-in value, so that reading can go on to the next mistake. */
  #note(mistake: Mistake): Measured {
    if (this.mistakes.length < MAX_MISTAKES) this.mistakes.push(mistake);
    return leaf({});
  }
}
