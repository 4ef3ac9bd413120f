import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { parse } from 'yaml';
import { Refusal } from './refusal.js';

/** What the version step would make of the pending changesets. With none, the next patch. */
export function comingVersion(root: string, version: string): string {
  const asked = pendingBumps(join(root, '.changeset'));
  const bump = (['major', 'minor'] as const).find((size) => asked.includes(size)) ?? 'patch';
  return semver.parse(version, false, true).inc(bump).version;
}

function pendingBumps(folder: string): unknown[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.endsWith('.md') && name !== 'README.md')
    .flatMap((name) => {
      const head = /^\s*---([^]*?)^---/m.exec(readFileSync(join(folder, name), 'utf8'))?.[1];
      if (head === undefined) throw new Refusal(`.changeset/${name} has no front matter`);
      return Object.values((parse(head) as object | null) ?? {});
    });
}

export function canaryVersion(root: string, version: string, now: Date): string {
  return `${comingVersion(root, version)}-alpha-${now.toISOString().slice(0, 10)}`;
}

export function alphaVersion(version: string, now: Date): string {
  return `${version.replace(/-.*/, '')}-alpha-${now.getTime()}`;
}
