import type { CheckOptions, Finding, RuleResult } from '@mcp-assay/core';
import type { Fixtures } from '@playwright/test';
import type { InnerFixtures } from '../fixtures/test.js';
import { attachTranscript, hasFailed } from '../report/evidence.js';
import { failure, framesAbove } from '../report/failure.js';

export interface CheckChoice extends Pick<CheckOptions, 'rules' | 'skipRules' | 'call'> {
  /** A file of accepted findings, from the folder of the Playwright config. */
  readonly baseline?: string;
}

export interface CheckReport {
  readonly rules: readonly RuleResult[];
  readonly findings: readonly Finding[];
}

export interface CheckFixtures {
  /** Runs `mcp-assay check` on `mcpServer`. It rejects if that comes to no verdict. */
  check: (options?: CheckChoice) => Promise<CheckReport>;
}

const fixtures: Fixtures<CheckFixtures, object, InnerFixtures> = {
  check: async ({ _mcpJobs }, use, info) => {
    const transcripts: Record<string, string>[] = [];
    await use(async function check({ rules, skipRules, call, baseline: file } = {}) {
      const frames = framesAbove(check);
      const baseline = file === undefined ? undefined : { file };
      const report = await _mcpJobs.run(({ checkServer }, terms) =>
        checkServer({ ...terms, rules, skipRules, call, baseline }),
      );
      transcripts.push(report.transcript);
      if (report.errors.length > 0) throw failure(report.errors, frames);
      return { rules: report.rules, findings: report.findings };
    });
    if (hasFailed(info)) for (const transcript of transcripts) attachTranscript(info, transcript);
  },
};

export const checkFixtures = fixtures as Fixtures<CheckFixtures>;
