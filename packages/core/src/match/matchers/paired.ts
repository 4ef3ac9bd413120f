import { clip, describe, show } from '../../diagnostic/describe.js';
import { follow, parsePath } from '../../json/parse-path.js';
import type { TreeMap } from '../../json/tagged.js';
import { stringifyJson } from '../../json/text.js';
import { formatPath, isObject, type Json, type Path } from '../../json/value.js';
import type { Comparison, Complaint } from '../comparison.js';
import { Check, describeItems, spellOut, type Expected } from '../expected.js';
import type { Matcher } from './matcher.js';

const KEYS = ['by', 'first', 'then'];

export const paired: Matcher = {
  name: 'paired',
  description:
    'a log with at least one `then` entry, each after a `first` entry with the same `by`',
  example: '!!paired { by: id, first: { phase: start }, then: { phase: end } }',
  takes: ['object'],
  compile(value, site) {
    const map = value as TreeMap;
    const unknown = Object.keys(map).find((key) => !KEYS.includes(key));
    if (unknown !== undefined) {
      return site.invalid(`takes by, first and then, but has ${clip(unknown, 40)}`, unknown);
    }
    const { by, first, then } = map;
    if (by === undefined || first === undefined || then === undefined) {
      return site.invalid(`needs the key ${KEYS.find((key) => map[key] === undefined)}`);
    }
    const path = typeof by === 'string' ? parsePath(by) : undefined;
    if (!path) return site.invalid('takes a key or a path as by', 'by');
    return new Paired(path, site.compile(first, 'first'), site.compile(then, 'then'));
  },
};

class Paired extends Check {
  readonly #by: Path;
  readonly #first: Expected;
  readonly #then: Expected;

  constructor(by: Path, first: Expected, then: Expected) {
    super();
    this.#by = by;
    this.#first = first;
    this.#then = then;
  }

  get wanted(): string {
    const [first, then] = [spellOut(this.#first), spellOut(this.#then)];
    return `a list in which ${then} follows ${first} with the same ${formatPath(this.#by)}`;
  }

  test(actual: Json, comparison: Comparison): void {
    if (!Array.isArray(actual)) return comparison.differs('value-mismatch', this, actual);
    const opened = new Set<string>();
    let found = false;
    for (const [index, entry] of actual.entries()) {
      if (comparison.done) return;
      const { value, depth } = follow(entry, this.#by);
      const id = depth === this.#by.length ? value : undefined;
      // Before the entry counts as a first one, since it cannot follow itself.
      if (comparison.fits(this.#then, entry, 'then', index)) {
        found = true;
        if (id === undefined || !opened.has(canonical(id))) {
          comparison.fail(() => ({ ...this.#unpaired(entry, id), path: [index] }));
        }
      }
      if (id !== undefined && comparison.fits(this.#first, entry, 'first', index)) {
        opened.add(canonical(id));
      }
    }
    if (found) return;
    comparison.fail(() => ({
      code: 'missing-item',
      expected: `an entry that is ${spellOut(this.#then)}`,
      actual: describeItems(actual),
      at: ['then'],
    }));
  }

  #unpaired(entry: Json, id: Json | undefined): Complaint {
    const [code, by, actual] = ['unpaired-entry', formatPath(this.#by), describe(entry)];
    if (id === undefined) return { code, expected: `an entry with ${by}`, actual, at: ['by'] };
    const expected = `an entry that is ${spellOut(this.#first)} with ${by} ${show(id, 80)}`;
    const message = `expected ${expected} before ${actual}, got none`;
    return { code, message, expected, actual: 'none', at: ['first'] };
  }
}

/** The same text for equal values, whatever the order of their keys. */
function canonical(id: Json): string {
  if (Array.isArray(id)) return `[${id.map(canonical).join()}]`;
  if (!isObject(id)) return stringifyJson(id);
  const parts = Object.entries(id).map(([key, part]) => `${canonical(key)}:${canonical(part)}`);
  return `{${parts.sort().join()}}`;
}
