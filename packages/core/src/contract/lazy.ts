import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import type { ContractOptions } from './contract.js';

/** Saves what a server offers, or compares it with what was saved. Bad input is an event. */
export function contract(options: ContractOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => (await import('./contract.js')).doContract(job, options));
}
