import { isMap } from '../json/tagged.js';
import { valueAt, type Json } from '../json/value.js';
import { kindOf, methodOf } from '../protocol/message.js';
import { hasSteps, isClassic, type Case } from '../story/case.js';
import { inputsOf, type Classic } from '../story/classic.js';
import type { Step } from '../story/step.js';
import { allSteps, type Stepped } from '../story/stepped.js';
import { usesSession } from './fit.js';

/** Only cases of one company are in flight together: the forms answer a server's questions differently. */
export type Company = 'legacy' | 'modern' | 'steps';

/** Methods that change what the connection does for everyone on it, or that a variable names. */
const NOT_PLAIN =
  /^(initialize$|logging\/|resources\/(un)?subscribe$|subscriptions\/|tasks\/)|\$\{/;
const REQUEST_STEPS = ['call', 'prompt', 'read', 'list', 'request'];
/** What another case's traffic, or the wait behind it, could make true. */
const SWAYED_FIELDS = ['notifications', 'asked', 'timedOut', 'failed', 'ms'];
const SWAYED_KEYS = ['answer', 'retry', 'timeout', 'client'];

const isPlainRequest = (message: Json): boolean =>
  kindOf(message) === 'request' &&
  !NOT_PLAIN.test(methodOf(message) ?? '') &&
  valueAt(message, 'params', '_meta', 'progressToken') === undefined;

const isPlainClassic = (body: Classic): boolean =>
  inputsOf(body).length > 0 &&
  body.moves.every((move) =>
    move.kind === 'in' ? isPlainRequest(move.message) : move.method === undefined,
  );

const isPlainStep = ({ kind, demands, wanted, written }: Step): boolean =>
  REQUEST_STEPS.includes(kind.key) &&
  !NOT_PLAIN.test(demands.method ?? '') &&
  !SWAYED_FIELDS.some((field) => wanted.has(field)) &&
  !SWAYED_KEYS.some((key) => key in written) &&
  !(isMap(written.with) && '_meta' in written.with);

const isPlainStepped = (body: Stepped): boolean =>
  !body.verdicts && body.finally.length === 0 && body.steps.every(isPlainStep);

/** Whether it starts something of its own before anything else. */
function leads(each: Case): boolean {
  if (hasSteps(each)) return !each.body.steps[0]?.kind.onlyLooks;
  const [first] = inputsOf(each.body as Classic);
  return first !== undefined && first.answers === undefined;
}

/** Whether it may take a message that the case before it caused. */
const looksBack = (each: Case): boolean =>
  !leads(each) && (!hasSteps(each) || allSteps(each.body).some(({ kind }) => kind.key === 'wait'));

/** The cases that are nothing but requests and their responses. Every other one runs alone. */
export function companies(cases: readonly Case[]): Map<Case, Company> {
  const linked = new Set<Case>();
  for (const each of cases) {
    for (const need of each.needs) {
      linked.add(need);
      if (hasSteps(need)) linked.add(each);
    }
  }
  const found = new Map<Case, Company>();
  let isWatched = false;
  for (const each of cases.toReversed()) {
    if (!isWatched && !linked.has(each)) {
      if (isClassic(each) && isPlainClassic(each.body))
        found.set(each, each.modern ? 'modern' : 'legacy');
      else if (hasSteps(each) && isPlainStepped(each.body) && !usesSession(each))
        found.set(each, 'steps');
    }
    const surelyRuns = each.skip === undefined && !each.only.protocol && !each.only.transport;
    if (looksBack(each)) isWatched = true;
    else if (surelyRuns && leads(each)) isWatched = false;
  }
  return found;
}
