import { join } from 'node:path';
import semver from 'semver/package.json';
import { expect, test } from 'vitest';
import { bundledLicences } from '../../scripts/bundled-licences.js';
import { project } from '../../test/support/cli.js';

/** The licence file of a bundle of one library, which has inlined `part`. */
function licencesWith(part) {
  const root = project({
    'node_modules/outer/package.json': '{"name":"outer","version":"1.0.0","license":"MIT"}',
    'node_modules/outer/LICENSE': 'Its own terms',
    'node_modules/outer/index.js': `//#region ../../node_modules/.pnpm/${part}/node_modules/x/index.js`,
  });
  const input = join(root, 'node_modules/outer/index.js').replaceAll('\\', '/');
  const metafile = { outputs: { 'main.js': { inputs: { [input]: {} } } } };
  const outputFiles = [];
  const onEnd = (write) => write({ metafile, outputFiles });
  bundledLicences.setup({ initialOptions: { outdir: root }, onEnd });
  return outputFiles[0].text;
}

test('the licence file has the text of a library that a bundled one has inlined', () => {
  const text = licencesWith(`semver@${semver.version}`);
  expect(text).toContain('outer 1.0.0 (MIT)\n\nIts own terms');
  expect(text).toContain(`semver ${semver.version} (ISC)\n\nThe ISC License`);
});

test('the build fails when the licence of an inlined library is not to be had', () => {
  expect(() => licencesWith('semver@0.0.1')).toThrow('inlines semver 0.0.1');
});
