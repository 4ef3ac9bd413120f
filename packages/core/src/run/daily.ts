import { resolve } from 'node:path';
import type { ServerSpec } from '../config/servers.js';
import { AssayError } from '../diagnostic/problem.js';
import type { JobEvent } from '../job/events.js';
import { runJob, type Job } from '../job/job.js';
import type { Case } from '../story/case.js';
import { aidsOf } from './aids.js';
import { FailureMemory } from './last-failed.js';
import type { RunOptions } from './run.js';
import type { Round } from './update/update.js';

export interface DailyOptions {
  /** Asks for a `coverage` event. */
  readonly coverage?: boolean;
  /** The percentage that each server's coverage must reach. It implies `coverage`. */
  readonly minCoverage?: number;
  /** The file in which failed cases are remembered from run to run. */
  readonly failuresFile?: string;
  /** Hears where each server comes from, for a caller that watches its files. */
  readonly onServer?: (origin: {
    readonly folder: string;
    readonly command: readonly string[];
    readonly stories: readonly string[];
  }) => void;
}

/** What a run tells on its way, in this order. */
export interface Milestones {
  resolved(specs: readonly ServerSpec[]): void;
  loaded(shares: readonly { readonly cases: readonly Case[] }[]): void;
  /** With each server on each revision that it is about to be tested on. */
  planned(specs: readonly ServerSpec[]): Promise<void>;
}

/** Makes a job of `work`, with coverage, the memory of failures and updating around it. */
export function runDaily(
  given: RunOptions,
  work: (job: Job, options: RunOptions, milestones: Milestones) => Promise<void>,
): AsyncIterable<JobEvent> {
  const round: Round = (options, onLoad) =>
    runJob(options, async (job) => {
      const aids = aidsOf(job);
      const memory = (aids.memory = memoryFor(options, job));
      job.listener = memory && ((event) => event.type === 'case-end' && memory.hear(event.case));
      let several = false;
      try {
        await work(job, options, {
          resolved(specs) {
            several = specs.length > 1;
            for (const { folder, settings, stories } of specs) {
              const { cwd = '.', command = [] } = settings;
              options.onServer?.({ folder: resolve(folder, cwd), command, stories });
            }
          },
          loaded: (shares) =>
            onLoad?.(
              job,
              new Set(shares.flatMap(({ cases }) => cases.map((it) => it.document.file))),
            ),
          async planned(specs) {
            if (options.list || (!options.coverage && options.minCoverage === undefined)) return;
            const { Survey } = await import('./coverage/survey.js');
            aids.survey = await Survey.open(job, specs, several);
          },
        });
        aids.survey?.close(options.minCoverage);
      } finally {
        // What passes only thanks to a proposal has not passed yet.
        if (!aids.proposals?.mended) memory?.save();
      }
    });
  if (!given.update || given.list) return round(given);
  return (async function* () {
    yield* (await import('./update/update.js')).update(given, round);
  })();
}

function memoryFor({ failuresFile, lastFailed }: RunOptions, job: Job): FailureMemory | undefined {
  if (failuresFile !== undefined) return new FailureMemory(failuresFile, job);
  if (!lastFailed) return undefined;
  throw new AssayError('input', {
    code: 'no-cases',
    message: 'there is no folder in which failed cases could have been remembered',
    hint: 'set ASSAY_CACHE_DIR',
  });
}
