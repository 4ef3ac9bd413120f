import type { Job } from '../job/job.js';
import type { Survey } from './coverage/survey.js';
import type { FailureMemory } from './last-failed.js';
import type { Proposals } from './update/proposals.js';

/** What looks on while cases are played. Each is there only in a run that asks for it. */
interface Aids {
  memory?: FailureMemory;
  survey?: Survey;
  proposals?: Proposals;
}

const aids = new WeakMap<Job, Aids>();

export function aidsOf(job: Job): Aids {
  const found = aids.get(job) ?? {};
  aids.set(job, found);
  return found;
}
