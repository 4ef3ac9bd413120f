import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { faulty, playwright, project, unpassed } from '../support/project.js';

const beside = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

test('every matcher passes, fails with its reason, and refuses misuse', async () => {
  const folder = project({
    'playwright.config.js': `export default {
      timeout: 120_000,
      use: { mcpServer: { command: ['node', 'server.js'] } },
    };`,
    'server.js': beside('server.js'),
    'matchers.spec.js': beside('matchers.spec.js'),
  });
  const env = { FAULTY_SERVER: faulty, FAST_CHECK: import.meta.resolve('fast-check') };
  const run = await playwright(folder, [], env);
  expect(unpassed(run)).toEqual([]);
  expect(run.code).toBe(0);
});
