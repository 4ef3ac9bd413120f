import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import type { ServerJson } from '../mcp-registry/server-json.js';
import { run } from '../programs.js';

/** Takes the two commands of mcp-publisher that the channel uses, and skips the OIDC exchange. */
const publisher = `#!/usr/bin/env node
const fs = require('node:fs');
const [command, subject, flag] = process.argv.slice(2);
const login = process.env.HOME + '/login';
if (command === 'login' && subject === 'github-oidc') {
  fs.writeFileSync(login, flag.replace('--registry=', ''));
} else if (command === 'publish') {
  const request = { method: 'POST', body: fs.readFileSync(subject) };
  fetch(fs.readFileSync(login, 'utf8') + 'v0/publish', request).then(async (response) => {
    console.error(await response.text());
    process.exitCode = response.ok ? 0 : 1;
  });
} else process.exitCode = 2;
`;

export interface StandInRegistry {
  /** Serves both the registry and the download of the stand-in for mcp-publisher. */
  url: string;
  sha256: string;
  published: ServerJson[];
  close(): void;
}

export async function standInRegistry(folder: string): Promise<StandInRegistry> {
  writeFileSync(join(folder, 'mcp-publisher'), publisher, { mode: 0o755 });
  await run('tar', ['-czf', 'archive.tar.gz', 'mcp-publisher'], { cwd: folder });
  const archive = readFileSync(join(folder, 'archive.tar.gz'));
  const published: ServerJson[] = [];

  const server = createServer((request, response) => {
    if (request.method === 'GET') return void response.end(archive);
    void (json(request) as Promise<ServerJson>).then((entry) => {
      const isNew = published.every(({ version }) => version !== entry.version);
      if (isNew) published.push(entry);
      response.writeHead(isNew ? 200 : 400);
      response.end(isNew ? '' : 'invalid version: cannot publish duplicate version');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    sha256: createHash('sha256').update(archive).digest('hex'),
    published,
    close: () => server.close().closeAllConnections(),
  };
}
