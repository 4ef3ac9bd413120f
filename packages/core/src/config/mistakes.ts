import { AssayError, type Problem } from '../diagnostic/problem.js';
import type { Path } from '../json/value.js';
import { Complaints } from '../yaml/complaints.js';
import type { Complain } from '../yaml/reading.js';
import type { Place } from './draft.js';

/** What is wrong with the servers, in files and in flags, to be shown all at once. */
export class Mistakes {
  private readonly placed = new Complaints();
  private readonly loose = new Map<string, Problem>();

  in(source: { placeOf(path: Path): Place | undefined }): Complain {
    return (path, problem, part) => {
      const place = source.placeOf(path);
      if (place) this.placed.add(place.document, place.path, problem, part);
      else this.loose.set(problem.message, problem);
    };
  }

  async refuseIfAny(): Promise<void> {
    if (this.loose.size + this.placed.count === 0) return;
    const lineOf = ({ position }: Problem): number => position?.line ?? Number.MAX_SAFE_INTEGER;
    const placed = (await this.placed.located()).sort((a, b) => lineOf(a) - lineOf(b));
    throw new AssayError('input', [...this.loose.values(), ...placed]);
  }
}
