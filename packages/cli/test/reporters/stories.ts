import { project } from '../../../../test/support/cli.js';

/** Answers `echo` with its params, and stays silent and alive after `hang`. */
const server = `
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
writeFileSync('pid', String(process.pid));
const hello = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 's', version: '1' } };
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'hang') setInterval(() => {}, 1000), console.error('hanging');
  if (id === undefined || method === 'hang') continue;
  const given = { argv: process.argv.slice(2), token: process.env.API_TOKEN };
  const result = { initialize: hello, given }[method] ?? params ?? {};
  if (method === 'log') console.error(params.text);
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
}`;

export const SERVER = ['--', 'node', 'server.mjs'];

/** A case of three lines. */
export function story(name: string, method = 'echo', params = {}, result: object = params) {
  const request = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
  return `case: ${JSON.stringify(name)}\nin: ${request}\nout: ${JSON.stringify({ id: 1, result })}\n`;
}

export const passing = story('passes');
export const failing = story('adds', 'echo', { total: '5' }, { total: 5 });

/** A folder with the server, and these cases in tests/a_test.yaml. */
export function suite(...cases: string[]) {
  return project({ 'server.mjs': server, 'tests/a_test.yaml': cases.join('---\n') });
}
