import { isInteger, isObject, type Json, type Path } from '../../json/value.js';
import { standingAlone } from '../steady-text.js';
import { isIdKey, looksRandom } from '../volatile.js';

/** A shorter value may be in a text by chance. */
export const DISTINCTIVE_LENGTH = 5;
const LONGEST = 4096;
const MAX_OFFERED = 100_000;

/** A value that the server made. It has a name once the client has used it. */
export interface Handle {
  readonly value: Json;
  readonly text: string;
  /** The step that it came from, and where it is in that step's outcome. */
  readonly step: number;
  readonly path: Path;
  name?: string;
}

export function* leavesOf(value: Json | undefined, path: Path = []): Generator<[Json, Path]> {
  if (Array.isArray(value) || isObject(value)) {
    const parts = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [key, part] of parts) yield* leavesOf(part, [...path, key]);
  } else if (value !== undefined) yield [value, path];
}

export const keyOf = (path: Path): string =>
  String(path.findLast((it) => typeof it === 'string') ?? '');

/** Tells which of the client's values it had from the server. */
export class Handles {
  /** The used ones, the longest first, since a URI may hold an id. */
  readonly used: Handle[] = [];
  readonly #offered = new Map<string, Handle>();
  readonly #clients = new Set<string>();

  /** Whether the client said it before the server did. */
  isClients(text: string): boolean {
    return this.#clients.has(text);
  }

  noteSent(params: Json): void {
    for (const [value, path] of leavesOf(params)) {
      const text = String(value);
      const isTelling = text.length >= DISTINCTIVE_LENGTH || isIdKey(keyOf(path));
      if (isTelling && text.length <= LONGEST && !this.#offered.has(text)) this.#clients.add(text);
    }
  }

  noteOutcome(outcome: Json, step: number): void {
    for (const [value, path] of leavesOf(outcome)) {
      if (typeof value !== 'string' && !isInteger(value)) continue;
      const text = String(value);
      if (text.length > LONGEST || !/^\S+$/.test(text) || this.#offered.size >= MAX_OFFERED)
        continue;
      if (this.#offered.has(text) || this.#clients.has(text)) continue;
      const isWhole = path.length === 1;
      const hasSerial =
        text.length >= DISTINCTIVE_LENGTH && /\d/.test(text) && typeof value === 'string';
      if (isIdKey(keyOf(path)) || looksRandom(text) || hasSerial || (isWhole && isInteger(value)))
        this.#offered.set(text, { value, text, step, path });
    }
  }

  /** The handles in a value that the client sent under `key`. It names those that had no name. */
  foundIn(value: Json, key: string): Handle[] {
    const text = String(value);
    const whole = this.#offered.get(text);
    if (whole && (text.length >= DISTINCTIVE_LENGTH || isIdKey(key)) && isSpeltAlike(whole, value))
      return [this.#name(whole, key)];
    if (typeof value !== 'string' || text.length > LONGEST) return [];
    const segments = /^[a-z][\w+.-]*:\/\//i.test(text) ? text.split(/[/?&=#]/) : [];
    const found = [...this.#offered.values()]
      .filter((it) =>
        it.text.length < DISTINCTIVE_LENGTH
          ? segments.includes(it.text)
          : text.includes(it.text) && standingAlone(it.text).test(text),
      )
      .sort((a, b) => b.text.length - a.text.length);
    return found
      .filter((it, at) => !found.slice(0, at).some((longer) => longer.text.includes(it.text)))
      .map((handle) => this.#name(handle, ''));
  }

  #name(handle: Handle, usedAs: string): Handle {
    if (handle.name !== undefined) return handle;
    const own = handle.path.length > 1 ? keyOf(handle.path) : '';
    const word = [usedAs, own].find((it) => /^[a-z]\w{0,30}$/i.test(it)) ?? 'handle';
    const taken = ['env', 'port', 'sandbox', 'sessionId', ...this.used.map(({ name }) => name)];
    handle.name = word;
    for (let nth = 2; taken.includes(handle.name); nth++) handle.name = `${word}${nth}`;
    this.used.push(handle);
    this.used.sort((a, b) => b.text.length - a.text.length);
    return handle;
  }
}

/** A variable keeps its type, so one that the client converted would be sent as the wrong one. */
const isSpeltAlike = (handle: Handle, value: Json): boolean => typeof handle.value === typeof value;
