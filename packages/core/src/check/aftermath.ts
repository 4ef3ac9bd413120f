import type { Exam } from './exam.js';
import { expectAlive, heartbeat } from './heartbeat.js';
import { Broken, NotChecked } from './rule.js';

/**
 * Makes sure that the server still works after a rule's requests, so that the damage is that
 * rule's one finding and not one of every later rule. `since` is where its evidence begins.
 */
export async function expectUnharmed(exam: Exam, since: number, wasBroken: boolean): Promise<void> {
  const { examinee, ruleId, revision } = exam;
  const { current: client, evidence, workedAt } = examinee;
  const unconfirmed = Math.max(since, workedAt);
  if (!client || client.connection.lost || client.connection.spoilt) return;
  if (!evidence.hasSentSince(unconfirmed)) return;
  const { casebook } = examinee.parts;
  const symptoms = wasBroken ? [] : casebook.causesOf(ruleId, revision);
  try {
    await expectAlive(exam, 'the requests of this rule', { client, since: unconfirmed });
  } catch (error) {
    const isHarmed = error instanceof Broken || (error instanceof NotChecked && error.blockedBy);
    if (isHarmed) casebook.withdraw(ruleId, revision, symptoms);
    throw error;
  }
}

/** A server that we did not start cannot be restarted. If it stays spoilt, the rest is blocked. */
export async function noteLastingHarm(exam: Exam): Promise<void> {
  const { examinee } = exam;
  const { spoiltBy, timeoutMs, mishaps } = examinee;
  examinee.spoiltBy = undefined;
  if (spoiltBy === undefined) return;
  const { method, succeeds } = await heartbeat(exam);
  const { response } = await (await exam.client()).request(method, undefined, { timeoutMs });
  if (!response || (succeeds && response.result === undefined))
    mishaps.set('unreachable', spoiltBy);
}
