import { parseArgs } from 'node:util';
import { faultNamed } from './faults.js';
import { Server } from './server.js';
import { serveStdio } from './stdio.js';

const flag = { type: 'string' };
const { values } = parseArgs({
  options: { fault: flag, transport: flag, port: flag, options: flag },
});
const { transport = 'stdio', port = 0 } = values;
const fault = values.fault && (await faultNamed(values.fault));
const options = JSON.parse(values.options ?? '{}');

if (transport === 'stdio') await serveStdio(new Server(fault, options));
else {
  const { listen } = await import('./listen.js');
  const { url } = await listen({ fault, transport, port: Number(port), options });
  console.error(`listening on ${url}`);
}
