import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import { nearest, suggest } from '../diagnostic/nearest.js';
import { AssayError } from '../diagnostic/problem.js';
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

function rulesNamed(words: readonly string[]): string[] {
  const ids = RULES.map(({ id }) => id);
  return words.flatMap((word) => {
    const named = ids.filter(
      (id) => id === word || id.startsWith(`${word.replace(/\/\*?$/, '')}/`),
    );
    if (named.length > 0) return named;
    const groups = [...new Set(ids.map((id) => id.replace(/\/.*/, '')))];
    const hint = nearest(word, ids) ? suggest(word, ids, 'rules') : suggest(word, groups, 'groups');
    throw new AssayError('input', { code: 'unknown-rule', message: `unknown rule ${word}`, hint });
  });
}

export async function checkServers(job: Job, options: CheckOptions): Promise<void> {
  const [only, skipped] = [rulesNamed(options.rules ?? []), rulesNamed(options.skipRules ?? [])];
  const isChosen = (id: string): boolean =>
    FOUNDATION.includes(id) || ((only.length === 0 || only.includes(id)) && !skipped.includes(id));
  const specs = await resolveServers(options, job);
  let decided = 0;
  for (const spec of specs) {
    decided += await checkServer(job, spec, {
      isChosen,
      call: options.call ?? [],
      server: specs.length > 1 ? spec.name : undefined,
    });
  }
  if (decided > 0 || job.tally.errors > 0) return;
  const message = 'nothing was checked: none of the chosen rules applies to this server';
  throw new AssayError('input', { code: 'only-skipped', message });
}

interface Terms {
  readonly isChosen: (id: string) => boolean;
  readonly call: readonly string[];
  /** Its name in the report, where there are several. */
  readonly server?: string;
}

/** Gives the number of rules that came to a verdict. */
async function checkServer(
  job: Job,
  spec: ServerSpec,
  { isChosen, call, server }: Terms,
): Promise<number> {
  const casebook = new Casebook();
  const notes = new Set<string>();
  // A server that cannot say what it supports is checked once, which shows why.
  const protocols =
    spec.protocol === 'all' ? await revisionsOf(spec, job).catch(orAuto) : [spec.protocol];
  let decided = 0;
  for (const protocol of protocols) {
    const site = await Site.open({ ...spec, protocol }, job, { sandbox: false });
    const examinee = new Examinee({ job, site, casebook, notes, call });
    let failed = true;
    try {
      const outcomes = await examine(examinee, isChosen);
      const { revision } = examinee;
      for (const outcome of outcomes)
        job.emit({ type: 'rule', rule: { ...outcome, server, revision } });
      decided += outcomes.filter(
        ({ id, status }) => ['passed', 'failed'].includes(status) && !FOUNDATION.includes(id),
      ).length;
      failed = casebook
        .findings()
        .some(
          ({ code, severity, revisions }) =>
            isChosen(code) && severity === 'error' && revisions?.includes(revision),
        );
    } finally {
      await examinee.server.dispose();
      await site.close({ failed: failed && !job.signal.aborted });
    }
    if (job.signal.aborted) break;
  }
  for (const finding of casebook.findings()) {
    if (isChosen(finding.code)) job.find({ ...finding, server }, `${server} ${finding.cause}`);
  }
  return decided;
}

function orAuto(error: unknown): ['auto'] {
  if (error instanceof AssayError && error.blame === 'server') return ['auto'];
  throw error;
}
