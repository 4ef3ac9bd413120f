/**
 * A bipartite matching: gives each claimant an item of its own that fits it, and moves earlier
 * claimants to other items where that makes room.
 */
export class Assignment {
  readonly #candidatesOf: (claimant: number) => readonly number[];
  readonly #fits: (claimant: number, item: number) => boolean;
  readonly #owners = new Map<number, number>();
  readonly #held = new Map<number, number>();
  /** What may still be free of each list of candidates; backwards, as removal is cheap at the end. */
  readonly #free = new Map<readonly number[], number[]>();

  constructor(
    candidatesOf: (claimant: number) => readonly number[],
    fits: (claimant: number, item: number) => boolean,
  ) {
    this.#candidatesOf = candidatesOf;
    this.#fits = fits;
  }

  isFree(item: number): boolean {
    return !this.#owners.has(item);
  }

  /** Searches breadth first, as a chain of moves can be longer than the stack is deep. */
  place(newcomer: number): boolean {
    if (this.#takeFree(newcomer)) return true;
    const displacedBy = new Map<number, number>();
    const unvisited = new Map<readonly number[], number[]>();
    const queue = [newcomer];
    for (const claimant of queue) {
      const candidates = this.#candidatesOf(claimant);
      const rest: number[] = [];
      for (const item of unvisited.get(candidates) ?? candidates) {
        const owner = this.#owners.get(item);
        if (owner === undefined || displacedBy.has(owner)) continue;
        if (!this.#fits(claimant, item)) {
          rest.push(item);
          continue;
        }
        displacedBy.set(owner, claimant);
        if (this.#takeFree(owner)) {
          this.#moveUp(claimant, item, displacedBy);
          return true;
        }
        queue.push(owner);
      }
      unvisited.set(candidates, rest);
    }
    return false;
  }

  #takeFree(claimant: number): boolean {
    const candidates = this.#candidatesOf(claimant);
    const free = this.#free.get(candidates) ?? [...candidates].reverse();
    this.#free.set(candidates, free);
    for (let index = free.length - 1; index >= 0; index -= 1) {
      const item = free[index] as number;
      if (!this.isFree(item)) free.splice(index, 1);
      if (!this.isFree(item) || !this.#fits(claimant, item)) continue;
      this.#give(claimant, item);
      return true;
    }
    return false;
  }

  #moveUp(last: number, vacated: number, displacedBy: ReadonlyMap<number, number>): void {
    let claimant: number | undefined = last;
    let item: number | undefined = vacated;
    while (claimant !== undefined && item !== undefined) {
      const left = this.#held.get(claimant);
      this.#give(claimant, item);
      [claimant, item] = [displacedBy.get(claimant), left];
    }
  }

  #give(claimant: number, item: number): void {
    this.#owners.set(item, claimant);
    this.#held.set(claimant, item);
  }
}
