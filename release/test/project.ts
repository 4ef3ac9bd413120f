import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { inject } from 'vitest';
import { channels } from '../channels/index.js';
import { publish } from '../publish.js';
import { commitAndTag } from '../rehearsal/copy.js';
import { settingNames } from '../settings.js';
import { sync } from '../sync.js';
import { checkout, versionOf } from '../workspace.js';

export const named = {
  ...Object.fromEntries(settingNames.map((name) => [name, 'example'])),
  containerRegistry: '127.0.0.1:1',
};

export const emptyFolder = () => fs.mkdtempSync(join(inject('scratch'), 'release-'));

export function write(root, files) {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(root, file)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    fs.writeFileSync(join(root, file), text);
  }
}

export function edit(root, file, from, to) {
  write(root, { [file]: fs.readFileSync(join(root, file), 'utf8').replace(from, to) });
}

export const git = (root, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', ...args], {
    cwd: root,
    stdio: 'pipe',
  });

/** A small workspace, built and in step, with the real server.json and Dockerfile. */
export function workspace({ version = '1.2.0', settings = named, files = {} } = {}) {
  const root = emptyFolder();
  const real = ['server.json', 'Dockerfile', '.changeset/config.json', '.azure-pipelines/esrp.yml'];
  write(root, {
    ...Object.fromEntries(real.map((it) => [it, fs.readFileSync(join(checkout, it), 'utf8')])),
    LICENSE: 'MIT',
    'README.md': 'Read me',
    'pnpm-workspace.yaml': 'packages: [packages/*]',
    'package.json': { name: 'root', version, private: true, packageManager: 'pnpm@1.0.0' },
    'packages/cli/package.json': {
      name: 'mcp-assay',
      version,
      dependencies: { '@mcp-assay/core': 'workspace:*' },
    },
    'packages/cli/dist/main.js': '',
    'packages/core/package.json': { name: '@mcp-assay/core', version },
    'packages/core/dist/index.js': '',
    ...files,
  });
  sync(root, settings);
  return root;
}

export async function tagged(options = {}) {
  const root = workspace(options);
  await commitAndTag(root, `v${versionOf(root)}`);
  return root;
}

/** Runs a channel, and gives what it said. Nothing listens at the default registry. */
export async function runChannel(channel, root, changes = {}) {
  const said = [];
  await publish(channels[channel] ?? channel, {
    root,
    version: versionOf(root),
    settings: named,
    dryRun: false,
    now: new Date('2030-01-02T08:00:00Z'),
    env: {},
    say: (line) => said.push(line),
    loopback: { npmRegistry: 'http://127.0.0.1:1/' },
    ...changes,
  });
  return said;
}
