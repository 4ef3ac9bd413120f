import type { Finding, Problem } from '@mcp-assay/core';
import type { TestInfo } from '@playwright/test';
import type { Report } from '../fixtures/jobs.js';
import { annotate, annotateFinding, attachTranscript } from '../report/evidence.js';
import { failure } from '../report/failure.js';

/** One test's part of a report. */
export interface Share {
  readonly problems: readonly Problem[];
  readonly findings: readonly Finding[];
  /** Why nothing was tested, if nothing was. */
  readonly skipped: string | undefined;
}

export const fails = ({ severity, accepted }: Finding, strict = false): boolean =>
  !accepted && (strict || severity === 'error');

/** Fails or skips the test, or else returns. */
export function pronounce(info: TestInfo, report: Report, share: Share, strict?: boolean): void {
  for (const finding of share.findings) if (!fails(finding, strict)) annotateFinding(info, finding);
  const problems = [...share.problems, ...share.findings.filter((it) => fails(it, strict))];
  if (problems.length > 0) {
    for (const { type, description } of report.notes) annotate(info, type, description);
    attachTranscript(info, report.transcript);
    throw failure(problems);
  }
  if (share.skipped !== undefined) info.skip(true, share.skipped);
}
