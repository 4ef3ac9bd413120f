import type {
  Blame,
  Coverage,
  Finding,
  Problem,
  RuleResult,
  Shard,
  Summary,
} from '@mcp-assay/core';
import type { Matrix } from '../matrix.js';
import type { Occasion } from '../reporter.js';
import type { ShownCase, ShownEntry } from './view/shown.js';

/** All that the page tells of a job. */
export interface Outcome extends Occasion {
  readonly summary: Summary;
  readonly errors: readonly { readonly blame: Blame; readonly problem: Problem }[];
  readonly cases: readonly ShownCase[];
  readonly findings: readonly Finding[];
  readonly rules: readonly RuleResult[];
  readonly matrix: Matrix;
  readonly coverage?: Coverage;
  readonly shard?: Shard;
  readonly notes: readonly string[];
  /** The wire that belongs to no case. */
  readonly outside: readonly ShownEntry[];
  readonly cuts: readonly string[];
}
