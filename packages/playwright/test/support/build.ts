import { spawnSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const source = fileURLToPath(new URL('../..', import.meta.url));

/** Builds the package into a `node_modules` of this test run's own, above every project. */
export default function setup(project) {
  const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'assay-playwright-')));
  const installed = join(scratch, 'node_modules/@mcp-assay/playwright');
  mkdirSync(installed, { recursive: true });
  copyFileSync(join(source, 'package.json'), join(installed, 'package.json'));
  const manifest = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies })) {
    if (name.startsWith('@mcp-assay/')) continue;
    const link = join(scratch, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(realpathSync(join(source, 'node_modules', name)), link, 'junction');
  }

  const tsup = join(source, '../../node_modules/tsup/dist/cli-default.js');
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [tsup, '--no-dts', '--out-dir', join(installed, 'dist')],
    { cwd: source, encoding: 'utf8', timeout: 120_000 },
  );
  const remove = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  if (status !== 0) {
    remove();
    throw new Error(`The package did not build:\n${stderr || stdout}`);
  }
  project.provide('scratch', scratch);
  return remove;
}
