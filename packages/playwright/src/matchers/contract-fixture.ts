import type { Fixtures } from '@playwright/test';
import type { InnerFixtures } from '../fixtures/test.js';
import { attachTranscript, hasFailed } from '../report/evidence.js';
import { failure, framesAbove } from '../report/failure.js';
import type { CheckReport } from './check-fixture.js';

export interface ContractReport extends CheckReport {
  /** The safe changes and changed descriptions. */
  readonly notes: readonly string[];
}

export interface ContractFixtures {
  /** Compares `mcpServer` with a contract. Paths start at the folder of the Playwright config. */
  contract: (file: string, options?: { readonly baseline?: string }) => Promise<ContractReport>;
}

const fixtures: Fixtures<ContractFixtures, object, InnerFixtures> = {
  contract: async ({ _mcpJobs }, use, info) => {
    const transcripts: Record<string, string>[] = [];
    await use(async function contract(file, options = {}) {
      const frames = framesAbove(contract);
      const baseline = options.baseline === undefined ? undefined : { file: options.baseline };
      const { rules, findings, notes, errors, transcript } = await _mcpJobs.run(
        ({ diffContract }, terms) => diffContract({ ...terms, file, baseline }),
      );
      transcripts.push(transcript);
      if (errors.length > 0) throw failure(errors, frames);
      return { rules, findings, notes: notes.map(({ description }) => description) };
    });
    if (hasFailed(info)) for (const transcript of transcripts) attachTranscript(info, transcript);
  },
};

export const contractFixtures = fixtures as Fixtures<ContractFixtures>;
