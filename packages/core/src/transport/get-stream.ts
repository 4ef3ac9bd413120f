import type { Problem } from '../diagnostic/problem.js';
import type { Cursor } from './event-stream.js';
import type { HttpClient } from './http-client.js';
import { carriesMessage, isEventStream, succeeded } from './http-exchange.js';
import { reconnectionDelay, streamCall } from './reconnection.js';
import type { Exchange, Head, Headers, TransportListener } from './transport.js';

/** A server that allows one stream answers 409 until it notices that the last one has gone. */
const CONFLICT = 409;
const MOST_CONFLICTS = 4;

/** The stream on which a Streamable HTTP server speaks first, reopened whenever it stops. */
export class GetStream {
  /** Whether the server offers the stream. Pending for as long as it sends no headers. */
  readonly offered: Promise<boolean>;

  readonly #client: HttpClient;
  readonly #headers: Headers;
  readonly #listener: TransportListener;
  readonly #cursor: Cursor = {};
  #settle: (offered: boolean) => void = () => undefined;
  #current: Exchange;
  #wasOpen = false;
  #fruitless = 0;
  #conflicts = 0;

  constructor(client: HttpClient, headers: Headers, listener: TransportListener) {
    this.#client = client;
    this.#headers = headers;
    this.#listener = listener;
    this.offered = new Promise((resolve) => (this.#settle = resolve));
    this.#current = this.#connect();
  }

  unfinished(): string | undefined {
    return this.#current.unfinished();
  }

  close(): void {
    this.#current.abort();
    this.#settle(false);
  }

  #connect(): Exchange {
    return this.#client.call(streamCall(this.#headers, this.#cursor), {
      head: (head) => this.#onHead(head),
      frame: (frame, type) => {
        if (!carriesMessage(type)) return;
        this.#fruitless = 0;
        this.#listener.frame(frame);
      },
      willResume: () => Boolean(this.#cursor.lastEventId),
      end: (problem) => this.#onStop(problem),
    });
  }

  #onHead(head: Head): void {
    if (succeeded(head) && isEventStream(head)) {
      this.#wasOpen = true;
      this.#conflicts = 0;
      this.#settle(true);
    } else if (head.status === CONFLICT && this.#conflicts++ < MOST_CONFLICTS) {
      this.#reconnect();
    } else {
      this.close();
    }
  }

  #onStop(problem: Problem | undefined): void {
    if (problem?.code === 'message-too-large') this.#listener.lost(problem);
    else if (this.#wasOpen) this.#reconnect();
    else this.close();
  }

  #reconnect(): void {
    this.#current.abort();
    const delay = reconnectionDelay(this.#cursor, this.#fruitless++);
    this.#current = this.#client.later(delay, () => (this.#current = this.#connect()));
  }
}
