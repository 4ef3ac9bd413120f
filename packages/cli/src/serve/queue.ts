/** Runs one job at a time: two on one server would share its port and its files. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();
  private readonly open = new Set<AbortController>();
  private stopped = false;

  /** The job's signal aborts when `cancelled` does, or the queue is stopped. */
  add<T>(cancelled: AbortSignal, job: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const ending = new AbortController();
    if (this.stopped || cancelled.aborted) ending.abort();
    cancelled.addEventListener('abort', () => ending.abort());
    this.open.add(ending);
    const done = this.last
      .then(() => {
        if (ending.signal.aborted) throw new Error('the call was ended before it began');
        return job(ending.signal);
      })
      .finally(() => this.open.delete(ending));
    this.last = done.catch(() => {});
    return done;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    for (const ending of this.open) ending.abort();
    await this.last;
  }
}
