import { Connections } from './connections.js';
import { HttpExchange, type Call, type HttpOptions, type ReplyListener } from './http-exchange.js';
import { connectionLost, explainFailure } from './http-problems.js';
import type { Exchange, ExchangeListener, HttpRequest } from './transport.js';

export type { HttpOptions };

/** Makes requests to the target's origin, and to no other. */
export class HttpClient {
  readonly #options: HttpOptions;
  readonly #open = new Set<Exchange>();
  #connections: Promise<Connections> | undefined;
  #closed = false;

  constructor(options: HttpOptions) {
    this.#options = options;
  }

  call(call: Call, listener: ReplyListener): Exchange {
    const exchange = new HttpExchange(this.#options, call, listener, () =>
      this.#open.delete(exchange),
    );
    if (this.#closed) {
      queueMicrotask(() => exchange.end(connectionLost('the connection was already closed')));
      return exchange;
    }
    this.#open.add(exchange);
    (this.#connections ??= Connections.to(this.#options))
      .then((connections) => exchange.start(connections))
      .catch((error: Error) => exchange.end(explainFailure(error, this.#options.url)));
    return exchange;
  }

  /** A request just as it is given, on a socket of its own, which it may well spoil. */
  bare(request: HttpRequest, listener: ExchangeListener): Exchange {
    return this.call(
      { ...request, redirects: 'show' },
      {
        head: (head) => listener.head?.(head),
        frame: (frame) => listener.frame(frame),
        end: (problem) => listener.end(problem),
      },
    );
  }

  /** The pause between two connections of one stream. Closing the client calls it off. */
  later(ms: number, reconnect: () => void): Exchange {
    const timer = setTimeout(() => {
      pause.abort();
      reconnect();
    }, ms);
    const pause: Exchange = {
      abort: () => {
        clearTimeout(timer);
        this.#open.delete(pause);
      },
      unfinished: () => undefined,
    };
    if (this.#closed) pause.abort();
    else this.#open.add(pause);
    return pause;
  }

  /** Aborts every open exchange. */
  close(): void {
    this.#closed = true;
    for (const exchange of this.#open) exchange.abort();
    this.#connections?.then(
      (connections) => connections.close(),
      () => undefined,
    );
  }
}
