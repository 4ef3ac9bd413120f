import { once } from 'node:events';
import http, { type ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Certificate } from './certificate.js';
import { ArrivingRequest } from './request.js';

type Answer = (request: ArrivingRequest, response: ServerResponse) => void;

const ATTEMPTS = 20;
const betweenTests: Answer = (_, response) => response.writeHead(503).end('no test is running');

/** A worker's port on loopback, lent to one test at a time. */
export class Listener {
  port = 0;
  readonly certificate?: Certificate;
  #answer = betweenTests;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Socket>();

  private constructor(certificate?: Certificate) {
    this.certificate = certificate;
  }

  /**
   * `localhost` may mean either loopback address, so the port is taken on both: otherwise a client
   * would find nobody there, or another program.
   */
  static async open(certificate?: Certificate): Promise<Listener> {
    for (let attempt = 1; ; attempt++) {
      const listener = new Listener(certificate);
      await listener.#listen('127.0.0.1');
      try {
        await listener.#listen('::1');
        return listener;
      } catch (error) {
        // Any other error means that this machine has no IPv6.
        if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') return listener;
        await listener.close();
        if (attempt === ATTEMPTS) throw error;
      }
    }
  }

  lendTo(answer: Answer): void {
    this.#answer = answer;
  }

  takeBack(): void {
    this.#answer = betweenTests;
    for (const socket of this.#sockets) socket.destroy();
  }

  async close(): Promise<void> {
    this.takeBack();
    await Promise.all(this.#servers.map((server) => once(server.close(), 'close')));
  }

  async #listen(host: string): Promise<void> {
    const options = { IncomingMessage: ArrivingRequest, ...this.certificate };
    const answer: Answer = (request, response) => this.#answer(request, response);
    const server: Server = this.certificate
      ? https.createServer(options, answer)
      : http.createServer(options, answer);
    server.on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.on('close', () => this.#sockets.delete(socket));
    });
    await once(server.listen(this.port, host), 'listening');
    this.#servers.push(server);
    this.port = (server.address() as AddressInfo).port;
  }
}
