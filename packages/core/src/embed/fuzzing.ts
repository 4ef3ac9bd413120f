import type { FuzzOptions } from '../fuzz/fuzz.js';
import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import { asJobOptions, type Choice } from './choice.js';

/** `fuzz`, for a server that may be described as in a config. */
export function fuzzServer(options: Choice & Partial<FuzzOptions>): AsyncIterable<JobEvent> {
  return runJob({ target: {}, ...options }, async (job) => {
    const { fuzzServers } = await import('../fuzz/fuzz.js');
    await fuzzServers(job, { ...options, ...(await asJobOptions(options, job)) });
  });
}
