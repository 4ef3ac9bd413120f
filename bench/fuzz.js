// `npm run bench:fuzz` compares the pace of `fuzz` with a bare loop, and exits 1 past a limit.
// With `-- --seeds 20` it looks for the planted faults on each of that many seeds instead.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { root } from '../scripts/programs.js';

const CALLS = 20_000;
const MIN_PACE = 0.5;
const MAX_GROWTH = 1.5;
const PLANTED = 16;

const { values } = parseArgs({ options: { seeds: { type: 'string', default: '0' } } });
const { bin } = JSON.parse(readFileSync(join(root, 'packages/cli/package.json'), 'utf8'));
const cli = join(root, 'packages/cli', bin['mcp-assay']);
const echo = join(root, 'bench/echo-server.js');
const brittle = join(root, 'test/servers/brittle.js');
const folder = mkdtempSync(join(tmpdir(), 'bench-fuzz-'));
const tellPeak = `data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))`;

function fuzz(flags, ...server) {
  const args = [
    '--import',
    tellPeak,
    cli,
    'fuzz',
    '--reporter',
    'json',
    ...flags,
    '--',
    process.execPath,
    ...server,
  ];
  const began = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
  const mib = Number(stderr.trim().split('\n').at(-1)) / 1024;
  return { ...JSON.parse(stdout), ms: performance.now() - began, mib };
}

async function barePace() {
  const server = spawn(process.execPath, [echo], { stdio: ['pipe', 'pipe', 'inherit'] });
  const params = { name: 'echo', arguments: { message: 'example' } };
  const send = (id) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
  let began;
  send(0);
  for await (const line of createInterface({ input: server.stdout })) {
    began ??= performance.now();
    const { id } = JSON.parse(line);
    if (id === CALLS) break;
    send(id + 1);
  }
  server.stdin.end();
  return (CALLS * 1000) / (performance.now() - began);
}

async function measurePace() {
  const bare = await barePace();
  const [short, long] = [CALLS, 5 * CALLS].map((runs) => fuzz(['--runs', String(runs)], echo));
  // The difference leaves out the time to start.
  const pace = (4 * CALLS * 1000) / (long.ms - short.ms);
  console.log(
    `calls a second: ${bare.toFixed()} bare, ${pace.toFixed()} fuzz (${(pace / bare).toFixed(2)})`,
  );
  console.log(
    `peak: ${short.mib.toFixed()} MiB, and ${long.mib.toFixed()} MiB for five times the calls`,
  );
  console.log(`load: ${loadavg()[0].toFixed(1)}`);
  return short.ok && long.ok && pace / bare >= MIN_PACE && long.mib / short.mib <= MAX_GROWTH;
}

function findsAll(seed) {
  const flags = ['--seed', String(seed)];
  const found = new Set(fuzz(flags, brittle).findings.flatMap(({ subjects }) => subjects)).size;
  const { ok, findings } = fuzz(flags, brittle, '--mended');
  console.log(
    `seed ${seed}: ${found} of ${PLANTED} faults, ${findings.length} findings once mended`,
  );
  return found === PLANTED && ok && findings.length === 0;
}

try {
  const seeds = Array.from({ length: Number(values.seeds) }, (_, nth) => nth + 1);
  const held = seeds.length > 0 ? seeds.map(findsAll).every(Boolean) : await measurePace();
  process.exitCode = held ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
