// A preload for servers that call `listen(port)` with no host, and so would accept connections from
// the whole network while a test runs.
import { Server } from 'node:net';

const { listen } = Server.prototype;

Server.prototype.listen = function (port, ...rest) {
  if (!/^\d+$/.test(port)) throw new Error('only listen(port) can be kept on loopback');
  const callbacks = rest.filter((argument) => typeof argument === 'function');
  return listen.call(this, Number(port), '127.0.0.1', ...callbacks);
};
