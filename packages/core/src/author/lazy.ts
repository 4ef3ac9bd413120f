import type { JobEvent } from '../job/events.js';
import { runJob } from '../job/job.js';
import type { AskOptions } from './ask.js';
import type { InitOptions } from './init.js';
import { learning } from './known-secrets.js';
import type { RecordOptions } from './record/record.js';

/** Starts or reaches one server, asks it one thing, and ends it. */
export function ask(options: AskOptions): AsyncIterable<JobEvent> {
  return runJob(options, async (job) => (await import('./ask.js')).askServer(job, options));
}

/** Writes `assay.yaml` and first stories from what a live server offers and answers. */
export function init(options: InitOptions): AsyncIterable<JobEvent> {
  const { known, onSecret } = learning(options);
  return runJob({ ...options, onSecret }, async (job) =>
    (await import('./init.js')).writeFirstStories(job, options, known),
  );
}

/** Passes messages between a client and a server, and writes them down as a story. */
export function record(options: RecordOptions): AsyncIterable<JobEvent> {
  const { known, onSecret } = learning(options);
  return runJob({ ...options, onSecret }, async (job) =>
    (await import('./record/record.js')).recordStory(job, options, known),
  );
}
