import { clip } from '../diagnostic/describe.js';
import { mapLeaves } from '../json/text.js';
import { sameJson, type Json, type JsonObject } from '../json/value.js';
import type { Revision } from '../protocol/revisions.js';
import type { CaseDraft } from '../story/write.js';
import { hasJson, steadyNames, steadyOutcome, type Noise } from './steady.js';
import type { Subject } from './subjects.js';

const COMMENT_LENGTH = 160;

/**
 * A case that passes, or else one that is skipped and says why. An error is never written as the
 * expectation: made-up arguments or a missing database would pass for the right behaviour.
 */
export function caseOf(subject: Subject, revision: Revision, noise: Noise): CaseDraft {
  const { redact } = noise;
  const { method, answers, about } = subject;
  const name = redact(subject.name);
  const comments = about === undefined ? [] : [clip(redact(about), COMMENT_LENGTH)];
  const step = mapLeaves(subject.step, (it) => (typeof it === 'string' ? redact(it) : it));

  const own = answers.filter((answer) => answer.revision === revision);
  const troubles = own.flatMap((answer, nth) =>
    'trouble' in answer ? `${nth > 0 ? 'when it was tried again, ' : ''}${answer.trouble}` : [],
  );
  const hidden = sameJson(step, subject.step)
    ? undefined
    : 'put ${env.NAME} in place of its secret';
  const skip = subject.skip ?? troubles[0] ?? hidden;
  if (skip !== undefined)
    return { name, comments, heading: { skip: redact(skip) }, steps: [step as JsonObject] };

  // A revision without structured content must not weaken what is expected of the others.
  const needsJson = !subject.list && own.every((it) => 'value' in it && hasJson(method)(it.value));
  const alike = answers.flatMap((answer) =>
    'value' in answer && (!needsJson || hasJson(method)(answer.value)) ? answer : [],
  );
  const values = alike.map(({ value }) => value);
  const expect = subject.list
    ? steadyNames(values as Json[][], noise)
    : steadyOutcome(method, values, noise);
  const protocol = [...new Set(alike.map((answer) => answer.revision))].sort();
  const heading = alike.length < answers.length ? { only: { protocol } } : undefined;
  return { name, comments, heading, steps: [{ ...(step as JsonObject), expect }] };
}
