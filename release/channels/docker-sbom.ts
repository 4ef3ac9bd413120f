import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../refusal.js';
import { checkout } from '../workspace.js';

interface Component {
  type: 'application' | 'library';
  name: string;
  version: string;
  purl: string;
  licenses?: { expression: string }[];
  components?: Component[];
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
export function sbomOf(root: string, version: string, installedIn: string = checkout): Sbom {
  const file = join(root, 'packages/cli/dist/THIRD-PARTY-LICENSES.txt');
  if (!existsSync(file)) throw new Refusal(`${file} is missing`, 'run npm run build');
  const headings = readFileSync(file, 'utf8').matchAll(
    /(?:^|\n-{72}\n\n)(\S+) (\d\S*) \((.+)\)\n/g,
  );
  const libraries = [...headings].map(([, name = '', version = '', licence = '']) => ({
    ...component('library', name, version),
    licenses: [{ expression: licence }],
    components: inlinedBy(name, version, installedIn),
  }));
  if (libraries.length === 0) throw new Refusal(`${file} names no library`);
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: component('application', 'mcp-assay', version) },
    components: distinct(libraries),
  };
}

/**
 * A library may itself be a bundle: the MCP SDK carries its own ajv. Its bundler leaves the origin
 * of each part in a comment. A part that the CLI never imports is listed too.
 */
function inlinedBy(name: string, version: string, installedIn: string): Component[] {
  const store = join(installedIn, 'node_modules/.pnpm');
  const id = `${name.replace('/', '+')}@${version}`;
  const entry = readdirSync(store).find((each) => each === id || each.startsWith(`${id}_`));
  if (!entry) throw new Refusal(`${name} ${version} is bundled, but not installed`, 'build again');

  const folder = join(store, entry, 'node_modules', name);
  const origins = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile() && /\.m?js$/.test(file.name))
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))
    .flatMap((code) => [...code.matchAll(/^\/\/#region \S*\/\.pnpm\/(@?[^@/]+)@([^_/]+)/gm)])
    .map(([, name = '', version = '']) => component('library', name.replace('+', '/'), version));
  return distinct(origins);
}

function distinct(components: Component[]): Component[] {
  return [...new Map(components.map((each) => [each.purl, each])).values()];
}

function component(type: Component['type'], name: string, version: string): Component {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${encodeURIComponent(version)}`;
  return { type, name, version, purl };
}
