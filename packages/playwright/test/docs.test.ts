import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { playwright, project, root, unpassed } from './support/project.js';

test('the examples in docs/playwright.md pass', async () => {
  const page = readFileSync(join(root, 'docs/playwright.md'), 'utf8');
  const blocks = [...page.matchAll(/^```\w+ file=(\S+)\n([^]*?)^```$/gm)];
  const server = pathToFileURL(join(root, 'examples/notes-typescript/server.js'));
  const run = await playwright(
    project({
      'server.js': `import(${JSON.stringify(server)});`,
      ...Object.fromEntries(blocks.map(([, file, body]) => [file, body])),
    }),
    ['--timeout=90000'],
  );
  const tried = run.all.filter(({ status }) => status !== 'skipped');
  expect(unpassed({ ...run, all: tried })).toEqual([]);
  expect(tried.length).toBeGreaterThanOrEqual(blocks.length - 1);
});
