import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { playwright, project, root, scripted, unpassed } from './support/project.js';

const server = `import(${JSON.stringify(pathToFileURL(scripted))});`;

test('clients, raw connections and shared servers work in an ES module project', async () => {
  const run = await playwright(
    project({
      'server.js': server,
      'words.js': `
        import { readFileSync } from 'node:fs';
        const words = process.argv.splice(2);
        const path = words.at(-1).replace(/^.*=/, '');
        console.error(JSON.stringify({ words, config: JSON.parse(readFileSync(path, 'utf8')) }));
        ${server}`,
      'assay.yaml': 'servers: { named: { command: [node, server.js], env: { SCRIPTED_A: yaml } } }',
      'playwright.config.js': `export default { timeout: 90_000, use: { mcpServer: { command: ['node', 'server.js'], timeout: '30s' } } };`,
      'clients.spec.js': readFileSync(new URL('specs/clients.js', import.meta.url), 'utf8'),
    }),
    [],
    { ASSAY_DEBUG: '1', FROM_OUTSIDE: 'outside' },
  );
  expect(unpassed(run)).toEqual([]);
  expect(run.all.length).toBeGreaterThan(20);
  expect(run.tests['logLines are steady'].stderr).toContain('ready');
  expect(run.tests['a warning does not fail'].annotations).toContainEqual(
    expect.stringMatching(/^warning: protocol\/message-shape.*at result.tools\[0].name/),
  );
  expect(run.all.flatMap(({ attached }) => Object.keys(attached))).toEqual([]);
});

test('the package depends on the libraries of core, whose source it holds', () => {
  const of = (name) =>
    JSON.parse(readFileSync(join(root, 'packages', name, 'package.json'), 'utf8')).dependencies;
  expect(of('playwright')).toMatchObject(of('core'));
});
