import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import type { FuzzOptions } from './fuzz.js';

/** Calls tools with inputs made from their schemas. Bad input and a bad server are events. */
export function fuzz(options: FuzzOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => (await import('./fuzz.js')).fuzzServers(job, options));
}
