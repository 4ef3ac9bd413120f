import { expect, test } from 'vitest';
import { steadyText } from '../../src/author/steady-text.js';
import { places } from '../../src/author/volatile.js';

test.for([305, 4711, 1234567])('the process id %i does not end up in a story', (pid) => {
  const noise = { volatile: places([], [pid]), redact: (text) => text };
  expect(JSON.stringify(steadyText([`up as ${pid} now`], noise))).toContain('^up as .+ now$');
  expect(steadyText([`item 9${pid}`], noise)).toBe(`item 9${pid}`);
});
