import type { Problem } from '../diagnostic/problem.js';
import type { Cursor } from './event-stream.js';
import type { HttpClient } from './http-client.js';
import { carriesMessage, describeHead, isEventStream, succeeded } from './http-exchange.js';
import { connectionLost } from './http-problems.js';
import { reconnectionDelay, streamCall } from './reconnection.js';
import type { Exchange, ExchangeListener, ExchangeOptions, Frame, Headers } from './transport.js';

const DEFAULTS = {
  accept: 'application/json, text/event-stream',
  'content-type': 'application/json',
};

/** A POST and its reply, which may go on over later GETs when the server cuts the stream. */
export class PostedMessage implements Exchange {
  readonly #client: HttpClient;
  readonly #options: ExchangeOptions;
  readonly #cursor: Cursor = {};
  #listener: ExchangeListener | undefined;
  #current: Exchange;
  #streaming = false;
  #fruitless = 0;

  constructor(
    client: HttpClient,
    body: string | Uint8Array,
    options: ExchangeOptions,
    listener: ExchangeListener,
  ) {
    this.#client = client;
    this.#options = options;
    this.#listener = listener;
    const { headers } = options;
    this.#current = client.call(
      { method: 'POST', defaults: DEFAULTS, headers, body, keepAlive: true, cursor: this.#cursor },
      {
        head: (head) => {
          this.#streaming = succeeded(head) && isEventStream(head);
          listener.head?.(head);
        },
        frame: (frame, type) => this.#onFrame(frame, type),
        willResume: () => this.#resumption() !== undefined,
        end: (problem) => this.#onStop(problem),
      },
    );
  }

  abort(): void {
    this.#listener = undefined;
    this.#current.abort();
  }

  unfinished(): string | undefined {
    return this.#current.unfinished();
  }

  #onFrame(frame: Frame, type: string | undefined): void {
    this.#fruitless = 0;
    if (carriesMessage(type)) this.#listener?.frame(frame);
  }

  #resumption(): Headers | undefined {
    return this.#streaming && this.#cursor.lastEventId ? this.#options.resume?.() : undefined;
  }

  #onStop(problem: Problem | undefined): void {
    const curable = !problem || problem.code === 'connection-lost';
    if (!curable || !this.#resumption()) return this.#end(problem);
    const delay = reconnectionDelay(this.#cursor, this.#fruitless++);
    this.#current = this.#client.later(delay, () => this.#resume());
  }

  #resume(): void {
    const headers = this.#resumption();
    if (!headers) return this.#end();
    this.#streaming = false;
    this.#current = this.#client.call(streamCall(headers, this.#cursor), {
      head: (head) => {
        this.#streaming = succeeded(head) && isEventStream(head);
        if (this.#streaming) return;
        const got = describeHead(head);
        this.#end(connectionLost(`the reply stopped early, and the GET to resume it got ${got}`));
      },
      frame: (frame, type) => {
        this.#onFrame(frame, type);
        // Servers tend to leave a resumed stream open after the response.
        if (!this.#options.resume?.()) this.#end();
      },
      willResume: () => this.#resumption() !== undefined,
      end: (problem) => this.#onStop(problem),
    });
  }

  #end(problem?: Problem): void {
    const listener = this.#listener;
    this.abort();
    listener?.end(problem);
  }
}
