import type { Client } from '../../../client/client.js';
import { negotiate, Unsupported } from '../../../client/negotiate.js';
import { Server } from '../../../client/server.js';
import type { WireEntry } from '../../../client/wire.js';
import { Site } from '../../../config/site.js';
import { AssayError } from '../../../diagnostic/problem.js';
import { pause } from '../../../time/wait.js';
import { Evidence } from '../../evidence.js';
import type { Exam } from '../../exam.js';
import { changes, snapshot, type Change, type Snapshot } from './snapshot.js';

/** For a write that the response did not wait for. */
const SETTLE_MS = 20;

export interface Trial {
  readonly client: Client;
  /** The files as they were last seen. */
  files(): Snapshot;
  /** What `act` changed in the sandbox. */
  watch(act: () => Promise<unknown>): Promise<{ changed: Change[]; exchange: WireEntry[] }>;
}

/**
 * Does `work` on a new server in a new sandbox, where even what happens only once is still to
 * come. What goes wrong there has been reported by other rules.
 */
export async function inNewSandbox<T>(exam: Exam, work: (trial: Trial) => Promise<T>): Promise<T> {
  const { job, spec } = exam.examinee.parts;
  // The two might want the same port.
  await exam.examinee.reset();
  const site = await Site.open({ ...spec, protocol: exam.revision }, job);
  const evidence = new Evidence();
  const server = new Server(site.target, {
    signal: job.signal,
    fault() {},
    trace(kind, text) {
      evidence.trace(kind, text);
      site.trace?.(kind, text);
    },
  });
  try {
    const client = await negotiate(server, exam.revision, { questions: [] });
    if (client instanceof Unsupported) throw client.toError();
    const root = (await site.variable('sandbox')) as string;
    let files = snapshot(root);
    const watch: Trial['watch'] = async (act) => {
      const [before, mark] = [files, evidence.mark()];
      await act();
      await pause(SETTLE_MS, job.signal);
      files = snapshot(root, before);
      return { changed: changes(before, files), exchange: evidence.since(mark) };
    };
    return await work({ client, files: () => files, watch });
  } catch (error) {
    if (!(error instanceof AssayError)) throw error;
    return exam.skip(`the server did not start in a second sandbox: ${error.message}`);
  } finally {
    await server.dispose();
    await site.close({ failed: false });
  }
}
