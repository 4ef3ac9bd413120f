import type { Exam } from './exam.js';
import { Broken, NotChecked } from './rule.js';

/**
 * Something that is found out once, for any number of rules. Whatever goes wrong on the way is a
 * finding of the `owner` rule, and blocks the others.
 */
export function observation<T>(
  owner: string,
  observe: (exam: Exam) => Promise<T>,
): (exam: Exam) => Promise<T> {
  const made = new WeakMap<object, Promise<T>>();
  return async (exam) => {
    const { examinee } = exam;
    const value = made.get(examinee) ?? exam.onBehalfOf(owner, observe);
    made.set(examinee, value);
    try {
      return await value;
    } catch (error) {
      if (!(error instanceof Broken) || exam.ruleId === owner) throw error;
      throw new NotChecked(error.message, owner);
    }
  };
}
