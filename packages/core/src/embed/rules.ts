import type { CheckOptions } from '../check/check.js';
import { AssayError } from '../diagnostic/problem.js';
import { namesRule, unknownRule } from '../findings/rule-names.js';
import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import { asJobOptions, type Choice } from './choice.js';

export type RuleChoice = Pick<CheckOptions, 'rules' | 'skipRules'>;

/** The rules that a check with these options reports on, in its order. Never none. */
export async function listRules(choice: RuleChoice): Promise<{ id: string; about: string }[]> {
  const { rules: only = [], skipRules = [] } = choice;
  const { RULES } = await import('../check/rules/table.js');
  const ids = RULES.map(({ id }) => id);
  const unknown = [...only, ...skipRules].flatMap((word) => unknownRule(word, ids) ?? []);
  if (unknown.length > 0) throw new AssayError('input', unknown);
  const isIn = (words: readonly string[], id: string): boolean =>
    words.some((word) => namesRule(word, id));
  const chosen = RULES.filter(
    ({ id }) => (only.length === 0 || isIn(only, id)) && !isIn(skipRules, id),
  );
  if (chosen.length === 0)
    throw new AssayError('input', { code: 'only-skipped', message: 'no rule is left to check' });
  return chosen.map(({ id, about }) => ({ id, about }));
}

/** `check`, for a server that may be described as in a config. */
export function checkServer(options: Choice & Partial<CheckOptions>): AsyncIterable<JobEvent> {
  return runJob({ target: {}, ...options }, async (job) => {
    const { checkServers } = await import('../check/check.js');
    await checkServers(job, { ...options, ...(await asJobOptions(options, job)) });
  });
}
