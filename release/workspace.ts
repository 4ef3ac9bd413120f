import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Refusal } from './refusal.js';

/** The checkout that this code runs from. */
export const checkout = fileURLToPath(new URL('..', import.meta.url));

export const cliPackage = 'mcp-assay';

type Ranges = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  packageManager?: string;
  mcpName?: string;
  bin?: Record<string, string>;
  repository?: { type: string; url: string; directory: string };
  dependencies?: Ranges;
  optionalDependencies?: Ranges;
  peerDependencies?: Ranges;
  devDependencies?: Ranges;
  [field: string]: unknown;
}

export interface Package {
  /** From the root, with forward slashes. `.` is the root itself. */
  folder: string;
  manifest: Manifest;
}

export function readJson<T>(file: string): T {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as T;
  } catch (error) {
    throw new Refusal(`cannot read ${file}: ${(error as Error).message}`);
  }
}

/** The root, then everything under packages/, private or not. */
export function packagesOf(root: string): Package[] {
  const folders = readdirSync(join(root, 'packages')).map((name) => `packages/${name}`);
  return ['.', ...folders.sort()]
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
    .map((folder) => ({ folder, manifest: readJson(join(root, folder, 'package.json')) }));
}

/** The CLI's version is the one that everything else has to agree with. */
export function versionOf(root: string): string {
  return readJson<Manifest>(join(root, 'packages/cli/package.json')).version;
}

/** The packages that go to npm, each after those that it depends on. */
export function publishedPackages(root: string): Package[] {
  let waiting = packagesOf(root).filter(({ manifest }) => !manifest.private);
  const ordered: Package[] = [];
  while (waiting.length > 0) {
    const ready = waiting.filter(({ manifest }) => {
      const { dependencies, optionalDependencies, peerDependencies, devDependencies } = manifest;
      const all = { ...dependencies, ...optionalDependencies, ...peerDependencies };
      return !waiting.some((other) => other.manifest.name in { ...all, ...devDependencies });
    });
    if (ready.length === 0) {
      const names = waiting.map(({ manifest }) => manifest.name).join(', ');
      throw new Refusal(`these packages depend on each other in a circle: ${names}`);
    }
    ordered.push(...ready);
    waiting = waiting.filter((each) => !ready.includes(each));
  }
  return ordered;
}
