import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import type { CheckOptions } from './check.js';

/** Checks servers against the specification. Bad input and a bad server are events, not exceptions. */
export function check(options: CheckOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => (await import('./check.js')).checkServers(job, options));
}
