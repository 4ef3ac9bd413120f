import type { JsonObject } from '../json/value.js';

const MAX_MESSAGES = 10_000;
const MAX_CHARACTERS = 8 * 2 ** 20;

/** A notification or request from the server. */
export interface Arrival {
  readonly message: JsonObject;
  /** Counts up from 0 on each connection. */
  readonly number: number;
  readonly size: number;
  /** Set by the expectation that it satisfied, so that it satisfies no second one. */
  taken: boolean;
}

/** The latest things that a server sent of its own accord. */
export class Inbox {
  private readonly kept = new Map<number, Arrival>();
  private characters = 0;
  /** The number of the oldest arrival that is still kept. */
  first = 0;
  /** The number that the next arrival will have. */
  next = 0;
  /** Arrivals before this number belong to cases that are over. */
  horizon = 0;

  add(message: JsonObject, size: number): Arrival {
    const arrival = { message, number: this.next++, size, taken: false };
    this.kept.set(arrival.number, arrival);
    this.characters += size;
    while (
      this.kept.size > MAX_MESSAGES ||
      (this.characters > MAX_CHARACTERS && this.kept.size > 1)
    ) {
      this.characters -= this.kept.get(this.first)?.size ?? 0;
      this.kept.delete(this.first++);
    }
    return arrival;
  }

  *since(number: number): Generator<Arrival> {
    for (let at = Math.max(number, this.first); at < this.next; at++) {
      const arrival = this.kept.get(at);
      if (arrival) yield arrival;
    }
  }
}
