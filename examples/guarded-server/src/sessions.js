import { randomUUID } from 'node:crypto';

export class Sessions {
  /** The least recently used comes first. */
  #open = new Map();
  #limits;

  constructor(limits) {
    this.#limits = limits;
  }

  start(client) {
    if (this.#open.size >= this.#limits.maxSessions) {
      const [oldest] = this.#open.values();
      this.end(oldest, 'was evicted');
    }
    const session = { id: randomUUID(), client, running: new Map() };
    session.expiry = setTimeout(
      () => this.end(session, 'expired'),
      this.#limits.idleSeconds * 1000,
    );
    this.#open.set(session.id, session);
    return session;
  }

  /** The session with this id, which now counts as just used. */
  use(id) {
    const session = this.#open.get(id);
    if (!session) return undefined;
    this.#open.delete(id);
    this.#open.set(id, session);
    session.expiry.refresh();
    return session;
  }

  end(session, how) {
    this.#open.delete(session.id);
    clearTimeout(session.expiry);
    for (const request of session.running.values()) request.abort();
    console.error(`the session of ${JSON.stringify(session.client)} ${how}`);
  }
}
