import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const STORE = fileURLToPath(new URL('../node_modules/.pnpm', import.meta.url));
const LIBRARY = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;
const ORIGIN = /^\/\/#region \S*\/\.pnpm\/(@?[^@/]+)@([^_/]+)/gm;

/** An esbuild plugin that writes the licence of every library in the bundle beside it. */
export const bundledLicences = {
  name: 'bundled-licences',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile, outputFiles }) => {
      if (!metafile) return;
      const text = libraryFolders(metafile)
        .map(notice)
        .sort()
        .join(`\n${'-'.repeat(72)}\n\n`);
      outputFiles.push({
        path: resolve(build.initialOptions.outdir, 'THIRD-PARTY-LICENSES.txt'),
        contents: Buffer.from(text),
        text,
      });
    });
  },
};

function libraryFolders(metafile) {
  const bundled = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  const files = [...new Set(bundled)].map((path) => LIBRARY.exec(path)).filter(Boolean);
  const names = new Set(files.map(([, name]) => name));
  const inlined = files
    .flatMap(({ input }) => inlinedIn(input))
    .filter(({ name }) => !names.has(name));
  return [...new Set([...files.map(([folder]) => folder), ...inlined.map(installedCopy)])];
}

/** A library may itself be a bundle, which names the origin of each part in a comment. */
function inlinedIn(file) {
  const origins = [...readFileSync(file, 'utf8').matchAll(ORIGIN)];
  return origins.map(([, name, version]) => ({ name: name.replace('+', '/'), version, file }));
}

/** Such a bundle ships no licence of its parts, so the text comes from the part's own package. */
function installedCopy({ name, version, file }) {
  const id = `${name.replace('/', '+')}@${version}`;
  const entry = readdirSync(STORE).find((each) => each === id || each.startsWith(`${id}_`));
  if (entry) return join(STORE, entry, 'node_modules', name);
  throw new Error(`${file} inlines ${name} ${version}: install that, for its licence text`);
}

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled but ships no licence text`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
