// Each of these is meant to fail, though nothing in its body does.
import { expect, test } from '@mcp-assay/playwright';

test('throwing handlers', async ({ server }) => {
  server.route('/throws', () => {
    throw new Error('a slip in the handler');
  });
  server.route('/rejects', () => Promise.reject(new Error('another slip')));
  expect((await fetch(`${server.prefix}throws`)).status).toBe(500);
  expect((await fetch(`${server.prefix}rejects`)).status).toBe(500);
  expect((await fetch(server.prefix)).status).toBe(200);
});

test('a forgotten await', ({ server }) => {
  server.waitForRequest('/forgotten');
});

test('a wait that outlasts the test', async ({ server }) => {
  test.setTimeout(1000);
  await server.waitForRequest('/late').catch(() => {});
});
