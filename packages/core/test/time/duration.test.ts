import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDuration } from '../../src/time/duration.js';

test.each([
  ['500ms', 500],
  ['10s', 10_000],
  ['1.5s', 1500],
  ['2m', 120_000],
  ['1m30s', 90_000],
  ['1h', 3_600_000],
  ['0s', 0],
])('%s is %i ms', (text, ms) => expect(parseDuration(text)).toBe(ms));

test.each(['', '10', 's', '-1s', '1e3s', '10 s', ' 1s', '1s ', '1sec', '1m30', '1S', '597h'])(
  '"%s" is no duration',
  (text) => expect(parseDuration(text)).toBeUndefined(),
);

test('parts add up', () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(500), fc.nat(5000), (m, s, ms) => {
      expect(parseDuration(`${m}m${s}s${ms}ms`)).toBe(m * 60_000 + s * 1000 + ms);
    }),
    { seed: 1 },
  );
});

test('whatever is accepted fits a timer', () => {
  const text = fc.string({ unit: fc.constantFrom('9', '99999', '0', '.', 'm', 's', 'h', '-') });
  fc.assert(
    fc.property(text, (typed) => {
      const ms = parseDuration(typed) ?? 0;
      return Number.isInteger(ms) && ms >= 0 && ms < 2 ** 31;
    }),
    { seed: 1, numRuns: 1000 },
  );
});
