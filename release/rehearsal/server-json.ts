import assert from 'node:assert/strict';
import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readServerJson, type Argument, type Entry } from '../mcp-registry/server-json.js';
import { Refusal } from '../refusal.js';
import { exampleProject } from './install.js';
import type { Rehearsal, Stage } from './stage.js';

export const serverJsonStage: Stage = {
  name: 'server.json: start serve as each entry says',
  async run(rehearsal) {
    for (const entry of readServerJson(rehearsal.root).packages ?? []) {
      await startAndUse(rehearsal, entry);
      rehearsal.say(`${entry.identifier} serves, and passes a story`);
    }
  },
};

/** As a client would, with the official SDK and nothing but the entry. */
async function startAndUse(rehearsal: Rehearsal, entry: Entry): Promise<void> {
  const launcher = rehearsal.launchers[entry.registryType];
  if (!launcher) throw new Refusal(`no earlier stage has published ${entry.identifier}`);
  const folder = exampleProject(rehearsal);
  writeFileSync(
    join(folder, 'assay.yaml'),
    'servers:\n  notes:\n    command: [node, server/server.js]\n',
  );
  // The image's user is not the one who made the folder.
  chmodSync(folder, 0o755);

  const words = (list: Argument[] = []): string[] =>
    list
      .flatMap(({ name, value }) => [name, value?.replaceAll('{folder}', folder)])
      .filter((word) => word !== undefined);
  const launch = launcher({ ...entry, runtimeArguments: words(entry.runtimeArguments), folder });
  const [command = '', ...args] = [...launch.command, ...words(entry.packageArguments)];
  const env = { ...process.env, ...launch.env } as Record<string, string>;

  const client = new Client({ name: 'rehearsal', version: rehearsal.version });
  try {
    await client.connect(new StdioClientTransport({ command, args, env, cwd: folder }));
    assert.equal(client.getServerVersion()?.version, rehearsal.version);
    const reply = await client.callTool({ name: 'run', arguments: { paths: ['stories'] } });
    const result = reply.structuredContent as
      { summary?: { passed: number; failed: number } } | undefined;
    assert(result?.summary?.passed && result.summary.failed === 0, JSON.stringify(reply));
  } finally {
    await client.close();
  }
}
