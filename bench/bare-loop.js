// The least that a runner in Node can do with the benchmark's stories: no YAML, no deadline, no
// wire watch and no report. It takes a runner's command line, `run FOLDER -- COMMAND`.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [, folder, , program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const text = readdirSync(folder)
  .filter((name) => name.endsWith('_test.yaml'))
  .map((name) => readFileSync(join(folder, name), 'utf8'))
  .join('');
const cases = [...text.matchAll(/^in: (.*)\nout: (.*)$/gm)];
const compact = (json) => JSON.stringify(JSON.parse(json));

let at = 0;
const send = () => server.stdin.write(`${compact(cases[at][1])}\n`);
// One short reply is awaited at a time, so a chunk is a line.
server.stdout.on('data', (reply) => {
  if (compact(reply) !== compact(cases[at][2])) process.exitCode = 1;
  if (++at < cases.length) return send();
  console.log(process.exitCode ? 'FAIL' : 'PASS');
  server.stdin.end();
});
send();
