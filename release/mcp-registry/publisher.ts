import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Release } from '../channels/channel.js';
import { expectOk, get } from '../http.js';
import { attempt, run } from '../programs.js';
import { Refusal } from '../refusal.js';
import { inScratch } from '../scratch.js';
import { setting } from '../settings.js';

const releases = 'https://github.com/modelcontextprotocol/registry/releases/download/';
const archive = 'mcp-publisher_linux_amd64.tar.gz';

/** Logs in with the job's OIDC token and publishes. False if the version was there already. */
export function publishServerJson(release: Release): Promise<boolean> {
  return inScratch(async (home) => {
    const publisher = await download(release, home);
    // It keeps its login in the home folder, and this one is removed afterwards.
    const options = { cwd: home, env: { ...release.env, HOME: home } };
    const elsewhere = release.loopback ? [`--registry=${release.loopback.mcpRegistry}`] : [];
    await run(publisher, ['login', 'github-oidc', ...elsewhere], options);

    const file = join(release.root, 'server.json');
    const { status, stdout, stderr } = await attempt(publisher, ['publish', file], options);
    if (status === 0) return true;
    if (`${stdout}${stderr}`.includes('cannot publish duplicate version')) return false;
    throw new Refusal(`mcp-publisher publish failed\n${stdout}${stderr}`.trimEnd());
  });
}

async function download({ settings, loopback }: Release, folder: string): Promise<string> {
  if (loopback && !(loopback.downloads && loopback.mcpRegistry)) {
    throw new Refusal('a rehearsal needs an MCP Registry and a download address on loopback');
  }
  if (!loopback && `${process.platform} ${process.arch}` !== 'linux x64') {
    throw new Refusal('mcp-publisher is pinned only for Linux on amd64');
  }
  const version = setting(settings, 'mcpPublisherVersion');
  const url = `${loopback?.downloads ?? releases}v${version}/${archive}`;
  const bytes = Buffer.from(await expectOk(await get(url)).arrayBuffer());
  const actual = createHash('sha256').update(bytes).digest('hex');
  const pinned = setting(settings, 'mcpPublisherSha256');
  if (actual !== pinned) {
    throw new Refusal(
      `${url} has the SHA-256 ${actual}, not ${pinned}`,
      `compare release/settings.ts with that release's registry_${version}_checksums.txt`,
    );
  }
  writeFileSync(join(folder, archive), bytes);
  await run('tar', ['-xzf', archive, 'mcp-publisher'], { cwd: folder });
  return join(folder, 'mcp-publisher');
}
