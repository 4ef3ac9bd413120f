import { newSession } from './server.js';

export async function serveStdio(server) {
  const write = (frame) =>
    process.stdout.write(Buffer.concat([Buffer.from(frame), Buffer.from('\n')]));
  const peer = { session: newSession(), write };
  await server.fault.start?.(server);
  let rest = '';
  process.stdin.setEncoding('utf8').on('data', (chunk) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop();
    for (const line of lines) if (line.trim() !== '') void server.receive(line, peer);
  });
  const exit = () => setImmediate(() => process.stdout.write('', () => process.exit(0)));
  process.stdin.on('end', () => (server.fault.end ? server.fault.end(exit) : exit()));
}
