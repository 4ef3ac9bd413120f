import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputLog } from '../../src/process/output-log.js';

test('text is whole at every moment, wherever the chunks are cut', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.integer({ min: 1, max: 5 }), (text, size) => {
      const log = new OutputLog();
      const bytes = Buffer.from(text);
      let seen = '';
      for (let at = 0; at < bytes.length; at += size) {
        const mark = log.mark();
        log.append(bytes.subarray(at, at + size));
        seen += log.since(mark).text;
      }
      expect([seen, log.text()]).toEqual([text, text]);
    }),
    { seed: 1 },
  );
});

test.each([1, 7, 100_000])('a flood in chunks of %i keeps its end, and says so', (repeat) => {
  const log = new OutputLog();
  for (let sent = 0; sent < 200_000; sent += repeat) log.append('€'.repeat(repeat));
  const mark = log.mark();
  log.append('end');
  expect(log.since(0)).toEqual({ text: `${'€'.repeat(87_380)}end`, truncated: true });
  expect(log.since(mark)).toEqual({ text: 'end', truncated: false });
});

test('the tail is the last lines, with a long one cut short', () => {
  const log = new OutputLog();
  expect(log.tail()).toBe('');
  log.append(`one\r\ntwo\r\n${'x'.repeat(5000)}\n\n`);
  expect(log.tail(2)).toBe(`two\n${'x'.repeat(1000)}…`);
});
