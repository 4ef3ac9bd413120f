import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeText } from '../../src/diagnostic/escape.js';
import { renderProblem } from '../../src/diagnostic/render.js';

const plain = { red: String, dim: String, bold: String };
const problem = { code: 'c', message: 'wrong' };

function pointAt(source: string, word: string) {
  const position = { file: 'a.yaml', line: 1, column: source.indexOf(word) + 1, source };
  const [line, caret] = renderProblem({ ...problem, position }, plain).split('\n');
  return { line: line.slice(7), caret: caret.indexOf('^') - 7 };
}

test('a mismatch shows its line, a caret and labelled rows', () => {
  const mismatch = {
    code: 'value-mismatch',
    message: 'expected the number 5, got the string "5"',
    position: { file: 'sum_test.yaml', line: 9, column: 18, source: '  json: { total: 5 }' },
    path: 'json.total',
    sent: 'tools/call add {"a":2,"b":3}',
    rerun: 'mcp-assay run sum_test.yaml:6 -- node server.js',
  };
  expect(renderProblem(mismatch, plain).split('\n')).toEqual([
    '   9 |   json: { total: 5 }',
    '     |                  ^ expected the number 5, got the string "5"',
    '',
    '  at     json.total',
    '  sent   tools/call add {"a":2,"b":3}',
    '  rerun  mcp-assay run sum_test.yaml:6 -- node server.js',
  ]);
});

test('a problem that stands alone has a headline with its place', () => {
  const position = { file: 'a.yaml', line: 12345, column: 2 };
  expect(renderProblem({ ...problem, position, hint: 'mend it' }, plain, 'error')).toBe(
    'error: a.yaml:12345:2: wrong\n  hint   mend it',
  );
  expect(
    renderProblem({ ...problem, position: { ...position, source: 'ab' } }, plain, 'error'),
  ).toBe('error: a.yaml:12345:2\n\n12345 | ab\n      |  ^ wrong');
});

test("the server's log keeps its lines, each behind a bar", () => {
  expect(renderProblem({ ...problem, stderr: 'one\r\n\ttwo\n' }, plain, 'error')).toBe(
    'error: wrong\n  stderr  | one\n          |     two',
  );
});

test.each([
  ['a tab', 'a:\tX', 6],
  ['Chinese', '名前: X', 6],
  ['an emoji', '🙂 X', 3],
  ['a joined emoji', '👩‍👩‍👧 X', 3],
  ['a combining accent', 'e\u0301 X', 2],
  ['an escaped character', '\x1b X', 7],
])('the caret stays in place after %s', (_, source, column) => {
  expect(pointAt(source, 'X').caret).toBe(column);
});

test('a very long line is a window around the caret', () => {
  fc.assert(
    fc.property(fc.nat(3000), fc.nat(3000), (before, after) => {
      const { line, caret } = pointAt(`${'a'.repeat(before)}X${'b'.repeat(after)}`, 'X');
      expect(line[caret]).toBe('X');
      expect(line.length).toBeLessThanOrEqual(102);
      expect(line.includes('…')).toBe(before + after >= 100);
    }),
    { seed: 1 },
  );
});

test('a window cuts no character in half', () => {
  expect(pointAt(`${'🙂'.repeat(200)} X${'🙂'.repeat(200)}`, 'X').line).toMatch(/^…🙂+ X🙂+…$/u);
});

test('colours, controls and direction overrides are shown, not obeyed', () => {
  expect(escapeText('\x1b[2J\r\n\x9b\u202e\ud800 é🙂')).toBe(
    '\\u001b[2J\\r\\n\\u009b\\u202e\\ud800 é🙂',
  );
});

test('no text can steer the terminal or make a line that reads PASS', () => {
  const unit = fc.constantFrom(
    'PASS',
    '\n',
    '\r',
    '\x1b[1A',
    '\b',
    '\x85',
    '\u2028',
    '\u202e',
    ' ',
  );
  const text = fc.string({ unit, maxLength: 4 });
  const place = { file: text, line: fc.nat(), column: fc.nat(20), source: text };
  const position = fc.record(place, { requiredKeys: ['file', 'line', 'column'] });
  const rows = { path: text, sent: text, hint: text, spec: text, stderr: text, rerun: text };
  const problems = fc.record({ message: text, position, ...rows }, { requiredKeys: ['message'] });
  fc.assert(
    fc.property(problems, fc.constantFrom('error', undefined), (fields, label) => {
      const drawn = renderProblem({ code: 'c', ...fields }, plain, label);
      expect(drawn).not.toMatch(/^\s*PASS\s*$/m);
      expect(drawn.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u2028\u202e]/u);
    }),
    { seed: 1, numRuns: 500 },
  );
});
