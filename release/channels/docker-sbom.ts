import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../refusal.js';

interface Component {
  type: 'application' | 'library';
  'bom-ref': string;
  name: string;
  version: string;
  purl: string;
  licenses?: { expression: string }[];
}

export interface Sbom {
  bomFormat: 'CycloneDX';
  specVersion: '1.6';
  version: 1;
  metadata: { component: Component };
  components: Component[];
}

/**
 * The libraries in the CLI's bundle. No package.json tells them: the bundler lists those that it
 * really took code from, as the headings of its file of licences.
 */
export function sbomOf(root: string, version: string): Sbom {
  const file = join(root, 'packages/cli/dist/THIRD-PARTY-LICENSES.txt');
  if (!existsSync(file)) throw new Refusal(`${file} is missing`, 'run npm run build');
  const headings = readFileSync(file, 'utf8').matchAll(
    /(?:^|\n-{72}\n\n)(\S+) (\d\S*) \((.+)\)\n/g,
  );
  const libraries = [...headings].map(([, name = '', version = '', licence = '']) => ({
    ...component('library', name, version),
    licenses: [{ expression: licence }],
  }));
  if (libraries.length === 0) throw new Refusal(`${file} names no library`);
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: component('application', 'mcp-assay', version) },
    components: [...new Map(libraries.map((library) => [library.purl, library])).values()],
  };
}

function component(type: Component['type'], name: string, version: string): Component {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  return { type, 'bom-ref': purl, name, version, purl };
}
