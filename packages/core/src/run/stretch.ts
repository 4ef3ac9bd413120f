import type { JobOptions } from '../config/options.js';
import type { ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import type { CaseInfo, CaseResult } from '../job/events.js';
import type { Job } from '../job/job.js';
import type { Case } from '../story/case.js';
import { locateAll } from './failure.js';
import { Runner, type Played } from './runner.js';

export interface StretchOptions extends Pick<JobOptions, 'strict'> {
  /** Skips everything after the first failed case. */
  readonly bail?: boolean;
  /** `false` keeps the runner from opening a connection for classic cases. */
  readonly handshake?: boolean;
}

/** The cases for one server on one revision. */
export interface Leg {
  readonly spec: ServerSpec;
  readonly cases: ReadonlyMap<Case, CaseInfo>;
  /** Why a case is left to another leg. */
  readonly excuse?: (each: Case) => string | undefined;
}

/** Runs cases on a server and in a sandbox of their own. */
export async function runStretch(
  job: Job,
  leg: Leg,
  cases: readonly Case[],
  options: StretchOptions,
): Promise<void> {
  const { spec } = leg;
  const sandbox = cases.some(({ uses }) => uses.some(({ name }) => name === 'sandbox'));
  const troubles = (): number =>
    job.tally.failed + job.tally.errors + (options.strict ? job.tally.warnings : 0);
  const before = troubles();
  let open: { site: Site; runner: Runner } | undefined;
  const play = async (next: Case): Promise<Played> => {
    const bailed =
      options.bail && job.tally.failed > 0 ? 'an earlier case failed (--bail)' : undefined;
    const skipped = bailed ?? next.skip ?? leg.excuse?.(next);
    if (skipped !== undefined) return { skipped };
    if (!open) {
      const site = await Site.open(spec, job, { sandbox });
      const played = leg.excuse ? cases.filter((each) => !leg.excuse?.(each)) : cases;
      open = {
        site,
        runner: new Runner({
          job,
          spec,
          site,
          cases: played,
          handshake: options.handshake ?? true,
        }),
      };
    }
    return open.runner.play(next);
  };

  let completed = false;
  try {
    for (const next of cases) {
      const info = leg.cases.get(next) as CaseInfo;
      job.emit({ type: 'case-start', case: info });
      const began = performance.now();
      const played = await play(next);
      if (job.signal.aborted) return;
      job.emit({
        type: 'case-end',
        case: await resultOf(next, info, played, performance.now() - began),
      });
    }
    await open?.runner.finish();
    completed = true;
  } finally {
    await open?.runner.dispose();
    await open?.site.close({ failed: troubles() > before || (!completed && !job.signal.aborted) });
  }
}

async function resultOf(
  { document }: Case,
  info: CaseInfo,
  played: Played,
  ms: number,
): Promise<CaseResult> {
  if ('skipped' in played)
    return { ...info, status: 'skipped', verdict: null, reason: played.skipped, problems: [], ms };
  const { failures, verdict = null, note, revision } = played;
  const problems = failures.length > 0 ? await locateAll(document, failures) : [];
  const status = problems.length > 0 ? 'failed' : 'passed';
  // In Node 20, each object that adds keys to a spread gets a class of its own, which is slow.
  return Object.assign({}, info, { status, verdict, note, revision, problems, ms } as const);
}
