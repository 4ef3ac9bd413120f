import { AsyncLocalStorage } from 'node:async_hooks';
import type { WireEntry } from '../client/wire.js';
import { parseJson } from '../json/text.js';
import { valueAt, type Json } from '../json/value.js';
import { idKey, methodOf } from '../protocol/message.js';

/** Says which case a piece of one server's wire belongs to. */
export class WireOwners {
  private readonly playing = new Set<number>();
  private readonly sender = new AsyncLocalStorage<number>();
  /** The case that last used each id or progress token. */
  private readonly keys = new Map<string | undefined, number>();
  private readonly overlapping: boolean;

  constructor(overlapping: boolean) {
    this.overlapping = overlapping;
  }

  async during<T>(index: number, play: () => Promise<T>): Promise<T> {
    this.playing.add(index);
    try {
      return await (this.overlapping ? this.sender.run(index, play) : play());
    } finally {
      this.playing.delete(index);
    }
  }

  /** With several cases in flight, what names no request of theirs belongs to none. */
  ownerOf(kind: WireEntry['kind'], text: string): number | undefined {
    const [sole] = this.playing.size === 1 ? this.playing : [];
    if (!this.overlapping || (kind !== 'sent' && kind !== 'received')) return sole;
    const parsed = parseJson(text);
    const at = (...path: string[]): string | undefined =>
      idKey(valueAt(parsed.ok ? parsed.value : (null as Json), ...path));
    const hasMethod = parsed.ok && methodOf(parsed.value) !== undefined;
    if (kind === 'received')
      return this.keys.get(hasMethod ? at('params', 'progressToken') : at('id')) ?? sole;
    // An answer to the server is sent from a callback, whose context says nothing.
    const owner = hasMethod ? this.sender.getStore() : sole;
    for (const key of hasMethod ? [at('id'), at('params', '_meta', 'progressToken')] : [])
      if (key !== undefined && owner !== undefined) this.keys.set(key, owner);
    return owner;
  }
}
