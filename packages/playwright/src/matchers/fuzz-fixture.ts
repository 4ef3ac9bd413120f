import type { FuzzOptions } from '@mcp-assay/core';
import type { Fixtures } from '@playwright/test';
import type { InnerFixtures } from '../fixtures/test.js';
import { failure, framesAbove } from '../report/failure.js';
import type { CheckChoice, CheckReport } from './check-fixture.js';

type FuzzChoice = Pick<FuzzOptions, 'seed' | 'runs' | 'out' | 'call'> &
  Pick<CheckChoice, 'baseline'>;

export interface FuzzFixtures {
  /** Runs `mcp-assay fuzz` on `mcpServer`, with seed 1 by default so that a retry sees the same. */
  fuzz: (options?: FuzzChoice) => Promise<CheckReport>;
}

const fixtures: Fixtures<FuzzFixtures, object, InnerFixtures> = {
  fuzz: async ({ _mcpJobs }, use, info) => {
    await use(async function fuzz({
      seed = 1,
      runs,
      call,
      out = info.outputPath('fuzz'),
      baseline: file,
    } = {}) {
      const frames = framesAbove(fuzz);
      const baseline = file === undefined ? undefined : { file };
      const report = await _mcpJobs.run(({ fuzzServer }, terms) =>
        fuzzServer({ ...terms, seed, runs, out, call, baseline }),
      );
      if (report.errors.length > 0) throw failure(report.errors, frames);
      return { rules: report.rules, findings: report.findings };
    });
  },
};

export const fuzzFixtures = fixtures as Fixtures<FuzzFixtures>;
