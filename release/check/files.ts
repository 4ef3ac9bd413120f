import semver from 'semver';
import { labelsOf } from '../labels.js';
import { brokenRules, readServerJson } from '../mcp-registry/server-json.js';
import type { Settings } from '../settings.js';
import { staleFiles, type StaleFile } from '../sync.js';
import { versionOf } from '../workspace.js';
import { mismatch, type Finding } from './finding.js';

/** Compares the packages, server.json, the image's labels and the generated files. */
export function checkFiles(root: string, settings: Settings): Finding[] {
  const version = versionOf(root);
  // An image's tag cannot hold build metadata, which `valid` drops.
  const invalid = `packages/cli/package.json: "${version}" is not a version like 1.2.3 or 1.2.3-rc.1`;
  return [
    ...(semver.valid(version) === version ? [] : [invalid]),
    ...staleFiles(root, settings).flatMap(explain),
    ...brokenRules(readServerJson(root)).map((rule) => `server.json: ${rule}`),
  ].map(mismatch);
}

function explain({ file, actual, wanted }: StaleFile): string[] {
  const read = file === 'Dockerfile' ? labelsOf : file.endsWith('.json') ? JSON.parse : undefined;
  const found = read ? differences(read(actual), read(wanted), '') : [];
  return (found.length > 0 ? found : ['is stale']).map((it) => `${file}: ${it}`);
}

function differences(actual: unknown, wanted: unknown, path: string): string[] {
  if (isContainer(actual) && isContainer(wanted)) {
    return Object.keys({ ...actual, ...wanted }).flatMap((key) => {
      const inner = Array.isArray(wanted) ? `${path}[${key}]` : `${path && `${path}.`}${key}`;
      return differences(actual[key], wanted[key], inner);
    });
  }
  const show = (value: unknown): string => JSON.stringify(value) ?? 'absent';
  return actual === wanted ? [] : [`${path} is ${show(actual)}, and should be ${show(wanted)}`];
}

function isContainer(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}
