import type { Target } from '../client/target.js';
import { AssayError } from '../diagnostic/problem.js';
import { hasSteps, type Case } from '../story/case.js';
import { allSteps } from '../story/stepped.js';

const talks = (each: Case): boolean =>
  !hasSteps(each) || allSteps(each.body).some(({ demands }) => demands.client ?? demands.http);

async function listens(url: URL): Promise<boolean> {
  const { isListening } = await import('../transport/readiness.js');
  return isListening(url);
}

/**
 * Keeps cases that only look at files and run programs from passing where there is no server.
 * They may start or stop it themselves, so it is enough that it was there at some time.
 */
export class Presence {
  /** Of a server that the runner does not start, until something has put it to the test. */
  private url: URL | undefined;
  private missed = false;

  constructor({ url, command }: Target) {
    this.url = url === undefined || command ? undefined : new URL(url);
  }

  async before(next: Case): Promise<void> {
    if (!this.url) return;
    if (talks(next) || (await listens(this.url))) this.url = undefined;
    else this.missed = true;
  }

  /** Rejects if cases were played and the server never was there. */
  async insist(): Promise<void> {
    if (!this.url || !this.missed || (await listens(this.url))) return;
    throw new AssayError('server', {
      code: 'connection-refused',
      message: `nothing listens at ${this.url.host}, so the cases say nothing about a server`,
      hint: 'start the server, or give its command after --',
    });
  }
}
