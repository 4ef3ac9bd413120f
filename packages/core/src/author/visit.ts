import { Server } from '../client/server.js';
import type { Observer } from '../client/target.js';
import type { JobOptions } from '../config/options.js';
import { resolveServers, type ServerSpec } from '../config/servers.js';
import { Site } from '../config/site.js';
import { AssayError } from '../diagnostic/problem.js';
import type { Job } from '../job/job.js';

export async function theServer(options: JobOptions, job: Job): Promise<ServerSpec> {
  const specs = await resolveServers(options, job);
  if (specs.length === 1) return specs[0] as ServerSpec;
  const message = 'this works on one server at a time';
  throw new AssayError('input', { code: 'ambiguous-server', message, hint: 'give --server once' });
}

/** Gives `work` a server with a port and a sandbox of its own, and leaves nothing of it. */
export async function visit<T>(
  spec: ServerSpec,
  job: Job,
  work: (server: Server, site: Site) => Promise<T>,
  overhear?: Observer['trace'],
): Promise<T> {
  const site = await Site.open(spec, job);
  const both: Observer['trace'] = (kind, text) => {
    overhear?.(kind, text);
    site.trace?.(kind, text);
  };
  const server = new Server(site.target, {
    signal: job.signal,
    trace: overhear ? both : site.trace,
    fault: (finding, cause) => job.find(finding, cause),
  });
  try {
    return await work(server, site);
  } finally {
    await server.dispose();
    await site.close({ failed: false });
  }
}
