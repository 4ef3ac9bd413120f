// Each function gives the TARGET words of a command line: `assay(['run', DIR, ...target])`.
import { join } from 'node:path';
import { expect } from 'vitest';
import { assayJson, freePort, root } from './cli.js';

export type Transport = 'stdio' | 'http' | 'sse';

const node = process.execPath;
const published = (name: string) =>
  join(root, 'node_modules/@modelcontextprotocol', name, 'dist/index.js');

export const example = (path: string): string => join(root, 'examples', path);

/** A flag for Node that keeps a server's ports on 127.0.0.1. */
export const onLoopback = `--import=${new URL('listen-on-loopback.js', import.meta.url).href}`;

/** Never call its `gzip-file-as-resource`, which fetches a URL. */
export async function everything(transport: Transport): Promise<string[]> {
  const command = ['--', node, onLoopback, published('server-everything')];
  if (transport === 'stdio') return [...command, 'stdio'];

  const port = await freePort();
  const [path, mode] = transport === 'sse' ? ['sse', 'sse'] : ['mcp', 'streamableHttp'];
  const url = `http://127.0.0.1:${port}/${path}`;
  return ['--transport', transport, '--url', url, '--env', `PORT=${port}`, ...command, mode];
}

/** It lists its tools without connecting, and there is no database behind the URL. */
export async function postgres(): Promise<string[]> {
  const database = `postgresql://127.0.0.1:${await freePort()}/none`;
  return ['--', node, published('server-postgres'), database];
}

/** One of the notes servers in examples/, started by `command`. */
export async function notes(command: string[], transport: 'stdio' | 'http'): Promise<string[]> {
  if (transport === 'stdio') return ['--', ...command];
  const port = String(await freePort());
  return ['--url', `http://127.0.0.1:${port}/mcp`, '--', ...command, '--port', port];
}

/** What every SDK's notes server passes. Each entry needs a connection of its own. */
export const sdkStories = [
  'stories',
  'sdk-stories/legacy_test.yaml',
  'sdk-stories/modern_test.yaml',
];

/** Every case passes, and a correct server draws no warning either. */
export async function expectCleanPass(stories: string, target: string[]): Promise<void> {
  const { code, report, stdout, stderr } = await assayJson(['run', stories, ...target]);
  expect(report.cases.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(report.findings).toEqual([]);
  expect(code, stdout + stderr).toBe(0);
  expect(report.cases).not.toEqual([]);
}
