import { supportedRevisions } from '../client/negotiate.js';
import { Server } from '../client/server.js';
import type { ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import type { Revision } from '../protocol/revisions.js';
import type { Job } from './job.js';

/** Asks a server of its own, so that the asking leaves no trace in one that is tested. */
export async function revisionsOf(spec: ServerSpec, job: Job): Promise<Revision[]> {
  const site = await Site.open(spec, job, { sandbox: false });
  const server = new Server(site.target, { signal: job.signal, trace: site.trace, fault() {} });
  let failed = true;
  try {
    const revisions = await supportedRevisions(server);
    failed = false;
    return revisions;
  } finally {
    await server.dispose();
    await site.close({ failed: failed && !job.signal.aborted });
  }
}
