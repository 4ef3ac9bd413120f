import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { EXIT } from '../system/exit.js';
import { watchForInterruption } from '../system/interruption.js';
import { Queue } from './queue.js';
import { makeServer } from './server.js';
import { Wire } from './wire.js';

/** Serves until stdin closes or a signal comes. Every tested server has ended when it returns. */
export async function serve({ confined }: { confined: boolean }): Promise<number> {
  const interruption = watchForInterruption();
  const queue = new Queue();
  const wire = new Wire(process.stdin, process.stdout);
  const served = serveStdio(() => makeServer(confined, queue), { transport: wire });
  await new Promise<void>((resolve) => {
    wire.onhangup = resolve;
    interruption.signal.addEventListener('abort', () => resolve());
  });
  await queue.stop();
  await wire.answered();
  await served.close();
  return interruption.exitCode ?? EXIT.passed;
}
