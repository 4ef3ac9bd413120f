import type { Host } from '../config/host.js';
import type { JobOptions } from '../config/options.js';
import type { ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import type { Problem } from '../diagnostic/problem.js';
import type { CaseInfo, CaseResult } from '../job/events.js';
import type { Job } from '../job/job.js';
import type { Case } from '../story/case.js';
import { locateAll } from './failure.js';
import { Lineup } from './lineup.js';
import { Runner, type Played, type Seat } from './runner.js';

const BAILED = 'an earlier case failed (--bail)';

export interface StretchOptions extends Pick<JobOptions, 'strict'> {
  /** Skips everything after the first failed case. */
  readonly bail?: boolean;
  /** `false` keeps the runner from opening a connection for classic cases. */
  readonly handshake?: boolean;
  /** How many independent cases may be in flight on one connection. */
  readonly concurrency?: number;
}

/** The cases for one server on one revision. */
export interface Leg {
  readonly spec: ServerSpec;
  readonly cases: ReadonlyMap<Case, CaseInfo>;
  /** Why a case is left to another leg. */
  readonly excuse?: (each: Case) => string | undefined;
  /** Cases that count on another file's `initialize`, from which they may have been parted. */
  readonly guests?: ReadonlySet<Case>;
}

/** How a stretch fits in with the others of its leg. */
interface Shift {
  readonly lineup: Lineup;
  /** How often the cases are played on this one server. */
  readonly rounds: number;
  readonly halted: () => boolean;
}

/** Runs cases on a server and in a sandbox of their own. */
export async function runStretch(
  job: Job,
  leg: Leg,
  cases: readonly Case[],
  options: StretchOptions,
  shift?: Shift,
): Promise<void> {
  const { spec } = leg;
  const { concurrency = 1, handshake = true } = options;
  const {
    lineup = new Lineup(job, leg.cases.values()),
    rounds = 1,
    halted = (): boolean => job.signal.aborted,
  } = shift ?? {};
  const findings = (): number => job.tally.errors + (options.strict ? job.tally.warnings : 0);
  const before = findings();
  const owners = job.trace && new (await import('./wire-owners.js')).WireOwners(concurrency > 1);
  let open: { site: Site; runner: Runner } | undefined;
  let [failed, completed] = [false, false];
  let latest: number | undefined;

  const start = async (next: Case, seat?: Seat): Promise<Played> => {
    const host: Host = {
      folder: job.folder,
      signal: job.signal,
      secrets: job.secrets,
      trace: owners && ((kind, text) => job.traceCase(kind, text, owners.ownerOf(kind, text))),
      hold: () => job.hold(),
      emit: (event) => lineup.after(latest, event),
    };
    const sandbox = cases.some(({ uses }) => uses.some(({ name }) => name === 'sandbox'));
    const site = await Site.open(spec, host, { sandbox });
    const played = leg.excuse ? cases.filter((each) => !leg.excuse?.(each)) : cases;
    const { guests } = leg;
    open = { site, runner: new Runner({ job, spec, site, cases: played, handshake, guests }) };
    return open.runner.play(next, seat);
  };
  const perform = (next: Case, seat?: Seat): Promise<Played> =>
    open ? open.runner.play(next, seat) : start(next, seat);
  const play = async (next: Case, seat?: Seat): Promise<void> => {
    const info = leg.cases.get(next) as CaseInfo;
    job.emit({ type: 'case-start', case: info });
    const began = performance.now();
    const bailed = options.bail && lineup.hasFailure ? BAILED : undefined;
    const skipped = bailed ?? next.skip ?? leg.excuse?.(next);
    const played =
      skipped !== undefined
        ? { skipped }
        : await (owners?.during(info.index, () => perform(next, seat)) ?? perform(next, seat));
    if (job.signal.aborted) return;
    const ms = performance.now() - began;
    const failures = 'failures' in played ? played.failures : [];
    const problems = failures.length > 0 ? await locateAll(next.document, failures) : [];
    failed ||= problems.length > 0;
    latest = Math.max(latest ?? 0, info.index);
    lineup.add(resultOf(info, played, problems, ms));
  };

  try {
    for (let round = 0; round < rounds && !halted(); round++) {
      open?.runner.forget();
      if (concurrency > 1) {
        const { fly } = await import('./flight.js');
        await fly(cases, { limit: concurrency, halted, runner: () => open?.runner, play });
      } else for (const next of cases) if (!halted()) await play(next);
    }
    if (!halted()) await open?.runner.finish();
    completed = true;
  } finally {
    await open?.runner.dispose();
    await open?.site.close({
      failed: failed || findings() > before || (!completed && !job.signal.aborted),
    });
  }
}

function resultOf(info: CaseInfo, played: Played, problems: Problem[], ms: number): CaseResult {
  if ('skipped' in played)
    return { ...info, status: 'skipped', verdict: null, reason: played.skipped, problems, ms };
  const { verdict = null, note, revision } = played;
  const status = problems.length > 0 ? 'failed' : 'passed';
  // In Node 20, each object that adds keys to a spread gets a class of its own, which is slow.
  return Object.assign({}, info, { status, verdict, note, revision, problems, ms } as const);
}
