import type { JobOptions } from '@mcp-assay/core';
import type { FlagValues } from './flag.js';
import type { reportFlags } from './report.js';
import { targetOf, type targetFlags } from './target.js';

/** What the flags that commands share say to a job. */
export function jobOptionsOf(
  flags: FlagValues<typeof targetFlags & typeof reportFlags>,
  command: readonly string[],
): JobOptions {
  return {
    target: targetOf(flags, command),
    servers: flags.server,
    config: flags.config,
    strict: flags.strict,
    trace: flags.verbose,
  };
}
