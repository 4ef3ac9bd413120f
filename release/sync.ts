import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { esrpSteps } from './esrp.js';
import { withLabels } from './labels.js';
import { readServerJson, type ServerJson } from './mcp-registry/server-json.js';
import { imageRepository, repositoryUrl, serverName, unset, type Settings } from './settings.js';
import { cliPackage, packagesOf, versionOf, type Manifest, type Package } from './workspace.js';

export interface StaleFile {
  file: string;
  actual: string;
  wanted: string;
}

/** The files that do not follow from the version and the settings, and what they should hold. */
export function staleFiles(root: string, settings: Settings): StaleFile[] {
  const version = versionOf(root);
  const json = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
  const files = packagesOf(root).map((each) => ({
    file: posix.join(each.folder, 'package.json'),
    actual: json(each.manifest),
    wanted: json(manifestFor(each, version, settings)),
  }));
  const server = readServerJson(root);
  const dockerfile = readFileSync(join(root, 'Dockerfile'), 'utf8');
  const esrp = '.azure-pipelines/esrp.yml';
  files.push(
    { file: 'Dockerfile', actual: dockerfile, wanted: withLabels(dockerfile, version, settings) },
    {
      file: 'server.json',
      actual: json(server),
      wanted: json(serverFor(server, version, settings)),
    },
    {
      file: esrp,
      actual: existsSync(join(root, esrp)) ? readFileSync(join(root, esrp), 'utf8') : '',
      wanted: esrpSteps(root, settings),
    },
  );
  return files.filter(({ actual, wanted }) => actual !== wanted);
}

/** Brings the stale files into step, and returns their names. */
export function sync(root: string, settings: Settings): string[] {
  const stale = staleFiles(root, settings);
  for (const { file, wanted } of stale) writeFileSync(join(root, file), wanted);
  return stale.map(({ file }) => file);
}

function manifestFor({ folder, manifest }: Package, version: string, settings: Settings): Manifest {
  if (manifest.private) return { ...manifest, version };
  const isNamed = unset(settings, ['owner', 'repository']).length === 0;
  // npm accepts provenance only if this is the repository that the job runs in.
  const repository = { type: 'git', url: `git+${repositoryUrl(settings)}.git`, directory: folder };
  return {
    ...manifest,
    version,
    repository: isNamed ? repository : undefined,
    mcpName: isNamed && manifest.name === cliPackage ? serverName(settings) : undefined,
  };
}

function serverFor(server: ServerJson, version: string, settings: Settings): ServerJson {
  return {
    ...server,
    name: serverName(settings),
    version,
    repository: { ...server.repository, url: repositoryUrl(settings), source: 'github' },
    packages: server.packages?.map((entry) =>
      entry.registryType === 'oci'
        ? { ...entry, identifier: `${imageRepository(settings)}:${version}` }
        : { ...entry, version },
    ),
  };
}
