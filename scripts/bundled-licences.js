import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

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
  const folders = bundled.map((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  return [...new Set(folders.filter(Boolean))];
}

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled but ships no licence text`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return `${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}
