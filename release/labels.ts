import { repositoryUrl, serverName, type Settings } from './settings.js';

const label = /^LABEL ([\w.-]+)="(.*)"$/gm;

export function labelsOf(dockerfile: string): Record<string, string> {
  return Object.fromEntries([...dockerfile.matchAll(label)].map(([, key, value]) => [key, value]));
}

/** The Dockerfile, with the labels that follow from the version and the settings. */
export function withLabels(dockerfile: string, version: string, settings: Settings): string {
  const wanted: Record<string, string> = {
    'org.opencontainers.image.version': version,
    'org.opencontainers.image.source': repositoryUrl(settings),
    // The MCP Registry takes this as proof that the image belongs to the server's owner.
    'io.modelcontextprotocol.server.name': serverName(settings),
  };
  const line = (key: string): string => `LABEL ${key}="${wanted[key]}"`;
  const present = labelsOf(dockerfile);
  const absent = Object.keys(wanted).filter((key) => !(key in present));
  const updated = dockerfile.replace(label, (all, key: string) =>
    key in wanted ? line(key) : all,
  );
  return `${[updated.trimEnd(), ...absent.map(line)].join('\n')}\n`;
}
