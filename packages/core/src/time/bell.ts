/** Lets code wait for a condition that is looked at again whenever something has happened. */
export class Bell {
  private readonly waiting = new Set<() => void>();

  ring(): void {
    for (const lookAgain of this.waiting) lookAgain();
  }

  /** Whether `holds` came true within `ms`. It is asked at once, and then at every ring. */
  until(holds: () => boolean, ms: number): Promise<boolean> {
    if (holds()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const finish = (held: boolean): void => {
        clearTimeout(timer);
        this.waiting.delete(lookAgain);
        resolve(held);
      };
      const lookAgain = (): void => {
        if (holds()) finish(true);
      };
      // After a pause of the runner itself, timers fire before input that has long been waiting.
      const timer = setTimeout(() => setImmediate(finish, false), ms);
      this.waiting.add(lookAgain);
    });
  }
}
