import type { Problem } from './problem.js';

export type Severity = 'error' | 'warning';

/** A problem that is no case's own. Its code names the rule, such as `stdio/stdout-not-json`. */
export interface Finding extends Problem {
  readonly severity: Severity;
  /** A link to the requirement. */
  readonly spec?: string;
}
