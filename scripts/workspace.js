import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pnpm, root, run } from './programs.js';
import { whenStale } from './when-stale.js';

const packages = readdirSync(join(root, 'packages')).map((name) => `packages/${name}`);
const inPackages = (...paths) =>
  packages.flatMap((folder) => paths.map((path) => `${folder}/${path}`));
const manifests = ['package.json', 'pnpm-workspace.yaml', 'pnpm-lock.yaml'].concat(
  inPackages('package.json'),
);

export function install() {
  // A plain `npm install` leaves a tree that follows no lockfile and lacks the packages' libraries.
  if (existsSync(join(root, 'node_modules/.package-lock.json'))) {
    rmSync(join(root, 'node_modules'), { recursive: true, maxRetries: 5 });
  }
  whenStale({ doing: 'Installing dependencies', inputs: manifests, output: 'node_modules' }, () =>
    pnpm(['install'], { env: { NODE_ENV: 'development' } }),
  );
}

export function build(folder) {
  const inputs = [...manifests, ...inPackages('src', 'tsup.config.ts'), 'tsconfig.json', 'scripts'];
  // The CLI holds pages of the docs, which `serve` offers.
  if (folder === 'packages/cli') inputs.push('docs');
  const tsup = join(root, 'node_modules/tsup/dist/cli-default.js');
  whenStale({ doing: `Building ${folder}`, inputs, output: `${folder}/dist` }, () =>
    run(process.execPath, [tsup], { cwd: join(root, folder) }),
  );
}

export function buildAll() {
  packages.filter((folder) => existsSync(join(root, folder, 'tsup.config.ts'))).forEach(build);
}
