// Takes docs/report.png: the HTML report of the example stories, and of one story with a mistake.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findChromium } from '../examples/playwright-mcp/chromium.js';
import { root } from './programs.js';

const MISTAKE = `case: a note keeps its title
tags: notes
steps:
  - call: create_note
    with: { title: Errands }
    save: { id: json.id }
  - read: note://\${id}
    expect: { json: { title: errands } }
`;

const folder = mkdtempSync(join(tmpdir(), 'assay-picture-'));
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  // With everything in one folder, the report names no path of this machine.
  cpSync(join(root, 'examples/notes-node'), folder, { recursive: true });
  cpSync(join(root, 'examples/stories'), join(folder, 'tests'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(folder, 'tests/title_test.yaml'), MISTAKE);
  const words = 'run tests --coverage --reporter html=report.html -- node server.js'.split(' ');
  const cli = join(root, 'packages/cli/dist/main.js');
  // As after an install, so that the line to run a case again starts with the command's name.
  symlinkSync(cli, join(folder, 'mcp-assay'));
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
  const run = spawnSync(process.execPath, [cli, ...words], { cwd: folder, env, encoding: 'utf8' });
  if (run.status !== 1) throw new Error(`one story should fail:\n${run.stdout}${run.stderr}`);

  const page = await browser.newPage({ viewport: { width: 960, height: 640 } });
  await page.goto(pathToFileURL(join(folder, 'report.html')).href);
  await page.screenshot({ path: join(root, 'docs/report.png') });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
}
