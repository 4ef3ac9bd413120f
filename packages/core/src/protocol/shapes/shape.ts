import { describe } from '../../diagnostic/describe.js';
import { isObject, type Json, type Path } from '../../json/value.js';

export interface ShapeFault {
  /** From the root of the message. For a missing key, the place where it should be. */
  readonly path: Path;
  readonly message: string;
}

/** What a value must look like: the name of a table's row, the fields of a map, or a rule. */
export type Shape = string | Fields | Rule;

/** A key that ends in `?` is optional, and one that starts with `...` takes in a shape. */
export interface Fields {
  readonly [key: string]: Shape;
}

export interface Rule {
  (value: Json, walk: Walk): void;
  /** What to say when the value is missing, as in `a string`. */
  readonly expected: string;
}

export type Table = ReadonlyMap<string, Shape>;

/** Fields are added to the row of the same name, and `null` removes a row or a field. */
export type Changes = Record<string, string | Rule | Record<string, Shape | null> | null>;

export function revise(earlier: Table, changes: Changes): Table {
  const table = new Map(earlier);
  for (const [name, change] of Object.entries(changes)) {
    if (change === null) table.delete(name);
    else if (typeof change !== 'object') table.set(name, change);
    else {
      const before = table.get(name);
      const fields = Object.entries({ ...(typeof before === 'object' ? before : {}), ...change });
      const kept = fields.filter((field): field is [string, Shape] => field[1] !== null);
      table.set(name, Object.fromEntries(kept));
    }
  }
  return table;
}

const MAX_FAULTS = 20;

interface Field {
  readonly key: string;
  readonly need: 'required' | 'optional' | 'included';
  readonly shape: Shape;
}

const parsed = new WeakMap<Fields, Field[]>();

function fieldsOf(fields: Fields): Field[] {
  let list = parsed.get(fields);
  if (!list) {
    list = Object.entries(fields).map(([key, shape]): Field => {
      if (key.startsWith('...')) return { key, need: 'included', shape };
      if (key.endsWith('?')) return { key: key.slice(0, -1), need: 'optional', shape };
      return { key, need: 'required', shape };
    });
    parsed.set(fields, list);
  }
  return list;
}

/** One pass over one message. */
export class Walk {
  readonly faults: ShapeFault[] = [];
  readonly table: Table;
  readonly #path: (string | number)[] = [];

  constructor(table: Table) {
    this.table = table;
  }

  get full(): boolean {
    return this.faults.length >= MAX_FAULTS;
  }

  resolve(shape: Shape): Fields | Rule {
    if (typeof shape !== 'string') return shape;
    const row = this.table.get(shape);
    if (row === undefined) throw new Error(`no shape is named ${shape}`);
    return this.resolve(row);
  }

  check(value: Json | undefined, shape: Shape): void {
    const found = this.resolve(shape);
    if (typeof found === 'function') {
      if (value === undefined) this.mismatch(found.expected, value);
      else found(value, this);
    } else if (!isObject(value)) {
      this.mismatch('a map', value);
    } else {
      for (const { key, need, shape: inner } of fieldsOf(found)) {
        if (need === 'included') this.check(value, inner);
        else if (need === 'required' || value[key] !== undefined) this.at(key, value[key], inner);
      }
    }
  }

  at(key: string | number, value: Json | undefined, shape: Shape): void {
    this.#path.push(key);
    this.check(value, shape);
    this.#path.pop();
  }

  mismatch(expected: string, value: Json | undefined, ...below: Path): void {
    if (!this.full) this.fault(`expected ${expected}, got ${describe(value)}`, ...below);
  }

  fault(message: string, ...below: Path): void {
    if (!this.full) this.faults.push({ path: [...this.#path, ...below], message });
  }
}
