import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import { asJobOptions, type Choice } from './choice.js';

/** `contract diff`, for a server that may be described as in a config. */
export function diffContract(options: Choice & { readonly file: string }): AsyncIterable<JobEvent> {
  return runJob({ target: {}, ...options }, async (job) => {
    const { doContract } = await import('../contract/contract.js');
    const chosen = await asJobOptions(options, job);
    await doContract(job, { ...chosen, action: 'diff', file: options.file });
  });
}
