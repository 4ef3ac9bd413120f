import type { JobOptions } from '../config/options.js';
import { resolveTarget } from '../config/target.js';
import { count } from '../diagnostic/describe.js';
import { AssayError } from '../diagnostic/problem.js';
import type { CaseInfo, JobEvent } from '../job/events.js';
import { runJob, type Job } from '../job/job.js';
import type { Case } from '../story/case.js';
import { findStories } from '../story/find.js';
import { loadStories } from '../story/load.js';
import { locateAll } from './failure.js';
import { Runner, type Played } from './runner.js';
import { select, type Selection } from './select.js';

export interface RunOptions extends JobOptions, Selection {
  /** Folders, files, globs and `FILE:LINE`. With none, the invoking folder. */
  readonly paths: readonly string[];
  readonly recursive?: boolean;
  /** Skips everything after the first failed case. */
  readonly bail?: boolean;
  /** `false` keeps the runner from opening a connection for classic cases. */
  readonly handshake?: boolean;
  /** Only checks the stories and yields the plan. It needs no target. */
  readonly list?: boolean;
}

/** Runs stories against a server. Bad input and a bad server are events, not exceptions. */
export function run(options: RunOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => {
    const { files, note } = await findStories(options.paths, { ...options, folder: job.folder });
    const target = options.list ? undefined : resolveTarget(options.target, job.folder);
    const { stories, warnings } = await loadStories(files);
    const cases = select(stories, options);
    const plan = cases.map(describeCase);
    if (note) job.emit({ type: 'note', message: note });
    job.emit({ type: 'plan', cases: plan });
    for (const warning of warnings) job.find({ ...warning, severity: 'warning' }, warning.message);
    if (!target) return;

    const runner = new Runner(job, target, cases, options.handshake ?? true);
    try {
      for (const [index, next] of cases.entries()) {
        const info = plan[index] as CaseInfo;
        const bailed = options.bail && job.tally.failed > 0;
        await report(job, info, next, async () =>
          bailed ? { skipped: 'an earlier case failed (--bail)' } : runner.play(next),
        );
        if (job.signal.aborted) return;
      }
      await runner.finish();
    } finally {
      await runner.dispose();
    }
    if (job.tally.skipped === cases.length) {
      const message = `nothing was tested: ${count(cases.length, 'case')}, all skipped`;
      throw new AssayError('input', { code: 'only-skipped', message });
    }
  });
}

function describeCase({ name, tags, document: { file, line } }: Case, index: number): CaseInfo {
  return { index, name, file, line, tags };
}

async function report(
  job: Job,
  info: CaseInfo,
  next: Case,
  play: () => Promise<Played>,
): Promise<void> {
  job.emit({ type: 'case-start', case: info });
  const began = performance.now();
  const played = await play();
  if (job.signal.aborted) return;
  const common = { ...info, verdict: null, ms: performance.now() - began };
  if ('skipped' in played) {
    job.emit({
      type: 'case-end',
      case: { ...common, status: 'skipped', reason: played.skipped, problems: [] },
    });
    return;
  }
  const problems = await locateAll(next.document, played.failures);
  job.emit({
    type: 'case-end',
    case: { ...common, status: problems.length > 0 ? 'failed' : 'passed', problems },
  });
}
