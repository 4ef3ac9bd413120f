import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import type { Finding } from '../diagnostic/finding.js';
import { AssayError } from '../diagnostic/problem.js';
import { namesRule, unknownRule } from '../findings/rule-names.js';
import type { RuleResult } from '../job/events.js';
import type { Job } from '../job/job.js';
import { revisionsOf } from '../job/revisions.js';
import { Casebook } from './casebook.js';
import { examine } from './examine.js';
import { Examinee } from './examinee.js';
import { RULES } from './rules/table.js';

export interface CheckOptions extends JobOptions {
  /** Only these rules: ids, or groups such as `http`. */
  readonly rules?: readonly string[];
  readonly skipRules?: readonly string[];
  /** Tools that may be called although they are not marked as read-only; `*` is all. */
  readonly call?: readonly string[];
}

/** Nothing else can be checked without these. */
const FOUNDATION = ['smoke/connect', 'smoke/responds'];

export async function checkServers(job: Job, options: CheckOptions): Promise<void> {
  const { rules: only = [], skipRules = [], call = [] } = options;
  const ids = RULES.map(({ id }) => id);
  const unknown = [...only, ...skipRules].flatMap((word) => unknownRule(word, ids) ?? []);
  if (unknown.length > 0) throw new AssayError('input', unknown);
  const specs = await resolveServers(options, job);
  await job.severities.refuseUnknown(ids);

  const isIn = (words: readonly string[], id: string): boolean =>
    words.some((word) => namesRule(word, id));
  const isChosen = (id: string): boolean =>
    FOUNDATION.includes(id) ||
    ((only.length === 0 || isIn(only, id)) &&
      !isIn(skipRules, id) &&
      job.severities.of(id) !== 'off');
  const legs: RuleResult[][] = [];
  for (const spec of specs) {
    if (job.signal.aborted) return;
    const server = specs.length > 1 ? spec.name : undefined;
    legs.push(...(await checkServer(job, spec, { isChosen, call, server })));
  }
  if (job.tally.errors > 0) return;
  refuseEmptyPass(legs, (id) => !FOUNDATION.includes(id) || isIn(only, id));
}

/** A fault that is accepted, lowered or left out must not turn a check of nothing into a pass. */
function refuseEmptyPass(legs: readonly RuleResult[][], counts: (id: string) => boolean): void {
  const refuse = (why: string, hint: string): never => {
    const message = `nothing was checked: ${why}`;
    throw new AssayError('input', { code: 'only-skipped', message, hint });
  };
  const isDecided = ({ id, status }: RuleResult): boolean =>
    counts(id) && (status === 'passed' || status === 'failed');
  for (const leg of legs) {
    const isMute = leg.some(({ id, status }) => FOUNDATION.includes(id) && status !== 'passed');
    const obstacle = leg.find(({ blockedBy }) => blockedBy)?.blockedBy;
    const hasPass = leg.some(({ id, status }) => counts(id) && status === 'passed');
    if (obstacle && !hasPass && (isMute || !leg.some(isDecided)))
      refuse(`${obstacle} is broken, and blocks the rules`, 'mend that first');
  }
  if (!legs.flat().some(isDecided))
    refuse('none of the chosen rules applies to this server', 'choose other rules');
}

interface Terms {
  readonly isChosen: (id: string) => boolean;
  readonly call: readonly string[];
  /** Its name in the report, where there are several. */
  readonly server?: string;
}

/** Gives what became of the rules on each revision. */
async function checkServer(
  job: Job,
  spec: ServerSpec,
  { isChosen, call, server }: Terms,
): Promise<RuleResult[][]> {
  const casebook = new Casebook();
  const notes = new Set<string>();
  // A server that cannot say what it supports is checked once, which shows why.
  const protocols =
    spec.protocol === 'all' ? await revisionsOf(spec, job).catch(orAuto) : [spec.protocol];
  const legs: RuleResult[][] = [];
  const findings = (): Finding[] => casebook.findings().filter(({ code }) => isChosen(code));
  for (const protocol of protocols) {
    const site = await Site.open({ ...spec, protocol }, job, { sandbox: false });
    const examinee = new Examinee({ job, spec, site, casebook, notes, call });
    let failed = true;
    try {
      const outcomes = await examine(examinee, isChosen);
      const { revision } = examinee;
      const results = outcomes.map((outcome): RuleResult => {
        const isOff = !isChosen(outcome.id) && job.severities.of(outcome.id) === 'off';
        return {
          ...outcome,
          ...(isOff && { reason: 'turned off in the config' }),
          server,
          revision,
        };
      });
      for (const result of results) job.rule(result, spec.name);
      legs.push(results);
      failed = job
        .weigh(findings(), spec.name)
        .some((it) => it.severity === 'error' && !it.accepted && it.revisions?.includes(revision));
    } finally {
      await examinee.server.dispose();
      await site.close({ failed: failed && !job.signal.aborted });
    }
    if (job.signal.aborted) break;
  }
  job.judge(
    findings().map((finding) => ({ ...finding, server })),
    spec.name,
  );
  return legs;
}

function orAuto(error: unknown): ['auto'] {
  if (error instanceof AssayError && error.blame === 'server') return ['auto'];
  throw error;
}
