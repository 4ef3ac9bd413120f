import { negotiate, Unsupported } from '../../client/negotiate.js';
import { Server } from '../../client/server.js';
import type { ServerSpec } from '../../config/servers.js';
import { Site } from '../../config/site.js';
import { AssayError } from '../../diagnostic/problem.js';
import { OFFER_KINDS, type OfferKind } from '../../job/coverage.js';
import type { Job } from '../../job/job.js';
import { offersOf } from '../../job/offers.js';
import type { Json } from '../../json/value.js';

export interface Catalogue {
  readonly items: Record<OfferKind, Json[]>;
  unlisted?: string;
}

/** Asks a server of its own, so that the asking leaves no trace in one that is tested. */
export async function catalogueOf(spec: ServerSpec, job: Job): Promise<Catalogue> {
  const catalogue: Catalogue = { items: { tools: [], resources: [], templates: [], prompts: [] } };
  const site = await Site.open(spec, job, { sandbox: false });
  const server = new Server(site.target, { signal: job.signal, fault() {} });
  try {
    const { protocol } = site.target;
    const client = await negotiate(server, protocol, { questions: [] });
    if (client instanceof Unsupported) throw client.toError();
    for (const kind of OFFER_KINDS) {
      const items = await offersOf(client, kind);
      if (typeof items === 'string') catalogue.unlisted ??= items;
      else catalogue.items[kind] = items;
    }
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    catalogue.unlisted = error.message;
  } finally {
    await server.dispose();
    await site.close({ failed: false });
  }
  return catalogue;
}
