import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cliPath, project } from '../support/cli.js';
import { example } from '../support/real-servers.js';

/** What costs time at start-up, each known by a piece of its text. One static import undoes this. */
const heavy = {
  ajv: 'must be equal to one of the allowed values',
  re2js: 'missing closing )',
  yaml: 'Map keys must be unique',
  http: '"node:http"',
};

const story = `in: { jsonrpc: "2.0", id: 1, method: ping }\nout: { id: 1, result: {} }\n`;

test('a plain story over stdio passes without loading any heavy part of the bundle', () => {
  const dist = dirname(cliPath);
  const files = readdirSync(dist).map((name) => ({
    name,
    text: readFileSync(join(dist, name), 'utf8'),
  }));
  for (const [part, mark] of Object.entries(heavy)) {
    expect(
      files.some(({ text }) => text.includes(mark)),
      `${part} is in the bundle`,
    ).toBe(true);
  }

  const light = files.filter(({ text }) => !Object.values(heavy).some((m) => text.includes(m)));
  const cwd = project({
    ...Object.fromEntries(light.map(({ name, text }) => [name, text])),
    'package.json': '{ "type": "module" }',
    'ping_test.yaml': story,
  });
  const server = [process.execPath, example('notes-node/server.js')];
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['main.js', 'run', 'ping_test.yaml', '--', ...server],
    { cwd, encoding: 'utf8', timeout: 100_000 },
  );
  expect(status, stdout + stderr).toBe(0);
});
