import type { Json } from '../../json/value.js';
import type { Comparison } from '../comparison.js';
import { Check } from '../expected.js';
import type { Matcher } from './matcher.js';

export const absent: Matcher = {
  name: 'absent',
  description: 'a key that is not there',
  example: '{ error: !!absent }',
  takes: ['null'],
  compile: () => new Absent(),
};

class Absent extends Check {
  readonly wanted = 'nothing';

  override get allowsMissing(): boolean {
    return true;
  }

  test(actual: Json, comparison: Comparison): void {
    const hint =
      actual === null ? 'null is a value; !!oneOf [!!absent , null] takes both' : undefined;
    comparison.differs('unexpected-value', this, actual, hint);
  }
}
