import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playwright, project, unpassed } from '../support/project.js';

const run = (name) =>
  playwright(project({ [name]: readFileSync(new URL(name, import.meta.url), 'utf8') }));

test('the web servers serve what a test asks for, and forget it afterwards', async () => {
  const served = await run('serving.spec.js');
  expect(unpassed(served)).toEqual([]);
  expect(served.code).toBe(0);
});

test('a handler that throws, and a wait that is never met, fail their own test', async () => {
  const { tests, errors } = await run('failing.spec.js');
  expect(errors).toEqual([]);
  expect(tests['throwing handlers']).toMatchObject({
    status: 'failed',
    errors: [expect.stringMatching(/could not answer GET \/throws[^]*a slip in the handler/)],
  });
  expect(tests['a forgotten await']).toMatchObject({
    status: 'failed',
    errors: [expect.stringMatching(/no request for \/forgotten[^]*> .*server\.waitForRequest/)],
  });
  expect(tests['a wait that outlasts the test'].errors).toContainEqual(
    expect.stringContaining('no request for /late came before the test ended'),
  );
});
