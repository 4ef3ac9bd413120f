import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import type { JobOptions } from '../config/options.js';
import { resolveServers } from '../config/servers.js';
import { AssayError } from '../diagnostic/problem.js';
import type { Job } from '../job/job.js';
import { revisionsOf } from '../job/revisions.js';
import { outside } from '../process/fence.js';
import { Round } from './round.js';
import { RULES } from './rules.js';

export interface FuzzOptions extends JobOptions {
  /** The same seed gives the same inputs. A random one by default. */
  readonly seed?: number;
  /** Random inputs for each tool, besides its boundaries and invalid inputs. */
  readonly runs?: number;
  /** The folder for the stories of failures. Without it none is saved. */
  readonly out?: string;
  /** Tools that may be called although they are not marked as read-only; `*` is all. */
  readonly call?: readonly string[];
}

export async function fuzzServers(job: Job, options: FuzzOptions): Promise<void> {
  const { seed = randomInt(1, 2 ** 31), runs = 100, out, call = [] } = options;
  if (out !== undefined && job.fence && !job.fence.admits(resolve(job.folder, out)))
    throw new AssayError('input', outside(out));
  const specs = await resolveServers(options, job);
  await job.severities.refuseUnknown(Object.keys(RULES), 'fuzz');
  for (const spec of specs) {
    const server = specs.length > 1 ? spec.name : undefined;
    const protocols = spec.protocol === 'all' ? await revisionsOf(spec, job) : [spec.protocol];
    const rounds = protocols.map(
      (protocol) => new Round(job, spec, { seed, runs, out, call, server, protocol }),
    );
    try {
      for (const round of rounds) await round.run();
    } finally {
      job.judge(
        rounds.flatMap(({ findings }) => findings),
        spec.name,
      );
    }
    if (job.tally.errors === 0 && rounds.some(({ fuzzed }) => fuzzed === 0)) {
      throw new AssayError('input', {
        code: 'only-skipped',
        message: `nothing was fuzzed: ${server ?? 'the server'} has no tool that may be called and gave an answer`,
        hint: 'mark the tools that change nothing with readOnlyHint, or allow one with --call NAME',
      });
    }
  }
}
