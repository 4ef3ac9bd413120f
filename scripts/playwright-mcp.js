// Runs examples/playwright-mcp. With `--container` it also runs the smoke tests under Podman, in an
// image made of this machine's Node and browser. Other words go to Playwright.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { buildImage, copyNode, copyPrograms, podmanEnv } from './containers.js';
import { root, run } from './programs.js';

const example = join(root, 'examples/playwright-mcp');
const BROWSERS = ['/usr/lib/chromium/chromium', '/opt/google/chrome/chrome'];
const FONTS = ['/etc/fonts', '/usr/share/fonts/truetype/dejavu'];
/** Loaded by name while the browser runs, so that ldd does not list them. */
const NSS = /\/lib(softokn3|freeblpriv3|nssckbi)\.so$/;

function buildServerImage() {
  const browser = BROWSERS.find(existsSync);
  if (!browser) throw new Error(`the image needs ${BROWSERS.join(' or ')}`);
  const mcp = realpathSync(join(example, 'node_modules/@playwright/mcp'));
  const { version } = createRequire(import.meta.url)(join(mcp, 'package.json'));
  const server = ['node', '/app/node_modules/@playwright/mcp/cli.js', '--no-sandbox'];
  const image = {
    name: 'localhost/mcp-assay-playwright-mcp',
    recipe: `${version} ${process.version} ${statSync(browser).mtimeMs}`,
    changes: [
      'USER node',
      `ENTRYPOINT ${JSON.stringify([...server, '--executable-path', browser])}`,
    ],
  };
  return buildImage(image, (folder) => {
    const copy = (from, to = from) =>
      cpSync(realpathSync(from), join(folder, to), { recursive: true, dereference: true });
    for (const path of [dirname(browser), ...FONTS].filter(existsSync)) copy(path);
    // pnpm keeps a package and its dependencies side by side.
    const modules = join(mcp, '../..');
    for (const name of readdirSync(modules)) copy(join(modules, name), `app/node_modules/${name}`);
    const nss = run('dpkg', ['-L', 'libnss3']).split('\n');
    copyPrograms(folder, [browser, ...nss.filter((path) => NSS.test(path))]);
    copyNode(folder);
  });
}

const words = process.argv.slice(2);
const env = words.includes('--container') && {
  ...podmanEnv(),
  PLAYWRIGHT_MCP_TEST_IMAGE: buildServerImage(),
};
const cli = join(example, 'node_modules/@playwright/test/cli.js');
const { status } = spawnSync(
  process.execPath,
  [cli, 'test', ...words.filter((word) => word !== '--container')],
  { cwd: example, env: { ...process.env, ...env }, stdio: 'inherit' },
);
process.exitCode = status ?? 1;
