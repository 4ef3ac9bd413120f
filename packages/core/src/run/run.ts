import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import { count } from '../diagnostic/describe.js';
import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { CaseInfo, CaseResult, JobEvent } from '../job/events.js';
import { runJob, type Job } from '../job/job.js';
import { revisionsOf } from '../job/revisions.js';
import type { Revision } from '../protocol/revisions.js';
import type { Case } from '../story/case.js';
import { locateAll } from './failure.js';
import { isolate, type Isolation } from './links.js';
import { openers, outOfPlace } from './matrix.js';
import { planCases, type PlanOptions } from './plan.js';
import { Runner, type Played } from './runner.js';

export interface RunOptions extends JobOptions, PlanOptions {
  /** Skips everything after the first failed case. */
  readonly bail?: boolean;
  /** `false` keeps the runner from opening a connection for classic cases. */
  readonly handshake?: boolean;
  /** How often the server and its sandbox are made anew; once for the run by default. */
  readonly isolate?: Isolation;
}

/** The cases for one server on one revision. */
interface Leg {
  readonly spec: ServerSpec;
  readonly cases: ReadonlyMap<Case, CaseInfo>;
  /** Why a case is left to another leg. */
  readonly excuse?: (each: Case) => string | undefined;
}

/** Runs stories against servers. Bad input and a bad server are events, not exceptions. */
export function run(options: RunOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => {
    const specs = await resolveServers(options, job, {
      all: options.paths.length === 0,
      checkOnly: options.list,
    });
    const { shares, warnings } = await planCases(
      job,
      specs.length > 0 ? specs : [undefined],
      options,
    );
    const unreached: Problem[] = [];
    /** One server that is not there does not keep the others from being tested. */
    const attempt = async <T>(
      { name }: ServerSpec,
      work: () => Promise<T>,
    ): Promise<T | undefined> => {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof AssayError) || error.blame === 'input' || specs.length === 1)
          throw error;
        unreached.push(
          ...error.problems.map((problem) => ({
            ...problem,
            message: `${name}: ${problem.message}`,
          })),
        );
        return undefined;
      }
    };

    const plan: CaseInfo[] = [];
    const legs: Leg[] = [];
    for (const { spec, cases } of shares) {
      const enter = (protocol?: Revision): Map<Case, CaseInfo> => {
        const server = specs.length > 1 ? spec?.name : undefined;
        const describe = ({ name, tags, document: { file, line } }: Case): CaseInfo =>
          (plan[plan.length] = { index: plan.length, name, file, line, tags, server, protocol });
        return new Map(cases.map((each) => [each, describe(each)]));
      };
      if (!spec || options.list) enter();
      else if (spec.protocol !== 'all') legs.push({ spec, cases: enter() });
      else {
        const revisions = (await attempt(spec, () => revisionsOf(spec, job))) ?? [];
        const opened = openers(cases);
        for (const protocol of revisions) {
          const excuse = (each: Case): string | undefined =>
            outOfPlace(each, protocol, revisions, opened.get(each));
          legs.push({ spec: { ...spec, protocol }, cases: enter(protocol), excuse });
        }
      }
    }
    job.emit({ type: 'plan', cases: plan });
    for (const warning of warnings) job.find({ ...warning, severity: 'warning' }, warning.message);

    for (const leg of legs) {
      await attempt(leg.spec, async () => {
        for (const cases of isolate([...leg.cases.keys()], options.isolate ?? 'run')) {
          if (!job.signal.aborted) await runStretch(job, leg, cases, options);
        }
      });
    }
    if (unreached.length > 0) throw new AssayError('server', unreached);
    if (!options.list && job.tally.skipped === plan.length) {
      const message = `nothing was tested: ${count(plan.length, 'case')}, all skipped`;
      throw new AssayError('input', { code: 'only-skipped', message });
    }
  });
}

/** Runs cases on a server and in a sandbox of their own. */
async function runStretch(
  job: Job,
  leg: Leg,
  cases: readonly Case[],
  options: RunOptions,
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
  return {
    ...info,
    status: problems.length > 0 ? 'failed' : 'passed',
    verdict,
    note,
    revision,
    problems,
    ms,
  };
}
