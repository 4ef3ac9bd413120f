import type { Path } from '../json/value.js';

export type RefusalReason = 'invalid' | 'unresolved-ref' | 'unknown-dialect' | 'too-large';

/** Why a schema cannot be used. `compileSchema` turns it into its result. */
export class Refusal extends Error {
  readonly reason: RefusalReason;
  readonly path: Path | undefined;

  constructor(reason: RefusalReason, message: string, path?: Path) {
    super(message);
    this.reason = reason;
    this.path = path;
  }
}
