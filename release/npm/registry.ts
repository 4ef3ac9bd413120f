import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Release } from '../channels/channel.js';
import { expectOk, get } from '../http.js';
import { run, withoutOidc } from '../programs.js';
import { inScratch } from '../scratch.js';
import type { Tarball } from './pack.js';

export interface Listing {
  'dist-tags': Record<string, string | undefined>;
  versions: Record<string, { gitHead?: string; mcpName?: string } | undefined>;
}

/** The registry that npm is configured with, unless this is a rehearsal. */
export async function registryOf({ loopback, root, env }: Release): Promise<string> {
  const url =
    loopback?.npmRegistry ?? (await run('npm', ['config', 'get', 'registry'], { cwd: root, env }));
  return url.trim().replace(/\/?$/, '/');
}

/** Only a 404 means that the package is not there. Any other failure is no answer. */
export async function listing(registry: string, name: string): Promise<Listing | undefined> {
  // `write=true` goes past the registry's cache, which may not know of the last minutes' uploads.
  const response = await get(`${registry}${name.replace('/', '%2f')}?write=true`);
  if (response.status === 404) return undefined;
  return { 'dist-tags': {}, versions: {}, ...((await expectOk(response).json()) as object) };
}

export function publishArguments(release: Release, distTag: string): string[] {
  // Provenance is signed with the job's OIDC token, which a rehearsal does not have.
  const provenance = release.loopback ? '--no-provenance' : '--provenance';
  return ['--tag', distTag, '--access', 'public', provenance];
}

export function upload(
  release: Release,
  registry: string,
  { name, path }: Tarball,
  distTag: string,
): Promise<void> {
  return inScratch(async (cwd) => {
    // A scope's own registry would win over `--registry`, so both are given.
    const scope = /^@[^/]+/.exec(name)?.[0];
    const flags = [`--registry=${registry}`, ...(scope ? [`--${scope}:registry=${registry}`] : [])];
    if (release.loopback) {
      // Keeps the user's tokens out of a rehearsal. npm wants one, and the registry takes any.
      const npmrc = join(cwd, 'npmrc');
      writeFileSync(npmrc, `${registry.replace(/^https?:/, '')}:_authToken=rehearsal\n`);
      flags.push(`--userconfig=${npmrc}`, `--cache=${cwd}`, '--no-update-notifier');
    }
    const env = release.loopback ? { ...release.env, ...withoutOidc } : release.env;
    await run('npm', ['publish', path, ...publishArguments(release, distTag), ...flags], {
      cwd,
      env,
    });
  });
}
