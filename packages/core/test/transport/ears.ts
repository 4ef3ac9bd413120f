import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import type { Problem } from '../../src/diagnostic/problem.js';
import type { Frame, Head } from '../../src/transport/transport.js';

export const SSE = { 'content-type': 'text/event-stream' };

/** A listener for an exchange or a transport, which keeps what it hears. */
export function ears() {
  const heard = {
    heads: [] as Head[],
    frames: [] as Frame[],
    problem: undefined as Problem | undefined,
  };
  let settle: (result: typeof heard) => void;
  const over = new Promise<typeof heard>((resolve) => (settle = resolve));
  const end = (problem?: Problem) => settle(Object.assign(heard, { problem }));
  return {
    heard,
    over,
    head: (head: Head) => void heard.heads.push(head),
    frame: (frame: Frame) => void heard.frames.push(frame),
    end,
    lost: end,
  };
}

/** Listens on loopback until the test ends, and gives the options that reach it. */
export async function serve(handler: RequestListener | Server, host = '127.0.0.1', port = 0) {
  const server = typeof handler === 'function' ? createServer(handler) : handler;
  await once(server.listen(port, host), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return at((server.address() as AddressInfo).port);
}

export function at(port: number) {
  return { url: new URL(`http://127.0.0.1:${port}/mcp`), headers: {}, maxMessageBytes: 1024 };
}
