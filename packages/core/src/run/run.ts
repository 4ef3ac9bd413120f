import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { count } from '../diagnostic/describe.js';
import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { CaseInfo, JobEvent } from '../job/events.js';
import type { Job } from '../job/job.js';
import { revisionsOf } from '../job/revisions.js';
import type { Revision } from '../protocol/revisions.js';
import type { Case } from '../story/case.js';
import { runDaily, type DailyOptions, type Milestones } from './daily.js';
import { guestsIn } from './links.js';
import { openers, outOfPlace } from './matrix.js';
import { planCases, type PlanOptions } from './plan.js';
import type { Leg } from './stretch.js';
import { runLeg, type WorkOptions } from './workers.js';

export interface RunOptions extends JobOptions, DailyOptions, PlanOptions, WorkOptions {
  /** Runs one of `total` parts of the suite; `index` counts from 1. */
  readonly shard?: { readonly index: number; readonly total: number };
}

/** Runs stories against servers. Bad input and a bad server are events, not exceptions. */
export function run(options: RunOptions): AsyncIterable<JobEvent> {
  return runDaily(options, runStories);
}

async function runStories(job: Job, options: RunOptions, daily: Milestones): Promise<void> {
  const specs = await resolveServers(options, job, {
    all: options.paths.length === 0 && options.text === undefined,
    checkOnly: options.list,
  });
  daily.resolved(specs);
  const { shares, warnings } = await planCases(
    job,
    specs.length > 0 ? specs : [undefined],
    options,
  );
  daily.loaded(shares);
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
  const cut =
    options.shard && (await import('./shard.js')).cutShard(shares, options.shard, options.isolate);
  if (cut) job.emit({ type: 'shard', shard: cut.shard });
  for (const [share, { spec, cases: all }] of shares.entries()) {
    const places = cut?.places[share];
    const cases = places ? [...places.keys()] : all;
    if (cases.length === 0) continue;
    const guests = cut || (options.workers ?? 1) > 1 ? guestsIn(all) : undefined;
    const enter = (protocol?: Revision): Map<Case, CaseInfo> => {
      const server = specs.length > 1 ? spec?.name : undefined;
      const describe = (each: Case): CaseInfo => {
        const {
          name,
          tags,
          document: { file, line },
        } = each;
        const [index, place] = [plan.length, places?.get(each)];
        return (plan[index] = { index, name, file, line, tags, server, protocol, place });
      };
      return new Map(cases.map((each) => [each, describe(each)]));
    };
    if (!spec || options.list) enter();
    else if (spec.protocol !== 'all') legs.push({ spec, cases: enter(), guests });
    else {
      const revisions = (await attempt(spec, () => revisionsOf(spec, job))) ?? [];
      const opened = openers(all);
      for (const protocol of revisions) {
        const excuse = (each: Case): string | undefined =>
          outOfPlace(each, protocol, revisions, opened.get(each));
        legs.push({ spec: { ...spec, protocol }, cases: enter(protocol), excuse, guests });
      }
    }
  }
  job.emit({ type: 'plan', cases: plan });
  for (const warning of warnings) job.find({ ...warning, severity: 'warning' }, warning.message);

  if ((options.isolate ?? 'run') !== 'run' && legs.some(({ spec }) => !spec.starts)) {
    const message =
      '--isolate gives a server that is already running new connections, but cannot reset its state';
    job.emit({ type: 'note', message });
  }

  await daily.planned(legs.map(({ spec }) => spec));
  for (const leg of legs) await attempt(leg.spec, () => runLeg(job, leg, options));
  if (unreached.length > 0) throw new AssayError('server', unreached);
  if (options.list || job.tally.skipped < plan.length) return;
  if (cut?.othersTest) {
    const message = 'this shard has nothing to test; the others have the rest of the suite';
    return job.emit({ type: 'note', message });
  }
  const message = `nothing was tested: ${count(cut?.shard.cases ?? plan.length, 'case')}, all skipped`;
  throw new AssayError('input', { code: 'only-skipped', message });
}
