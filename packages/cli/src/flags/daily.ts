import type { RunOptions } from '@mcp-assay/core';
import { failuresFile } from '../system/failures-file.js';
import { refuse, type Flags, type FlagValues } from './flag.js';
import { on } from './values.js';

export const dailyFlags = {
  update: {
    about: 'rewrite the literal values that differ, fill each empty expect, and run again',
    read: on,
  },
  watch: { about: "run again when a story, the config or the server's source changes", read: on },
  'last-failed': { about: 'run only the cases that failed and have not passed since', read: on },
  coverage: { about: "show what the stories reached of the server's catalogue", read: on },
  'min-coverage': {
    takes: 'PERCENT',
    about: 'fail if the coverage of a server is below this; implies --coverage',
    read: percentage,
  },
} satisfies Flags;

export function dailyOptions(
  flags: FlagValues<typeof dailyFlags> & { readonly list?: boolean; readonly shard?: object },
): Partial<RunOptions> {
  const { update, coverage, 'min-coverage': minCoverage } = flags;
  if (update && flags.watch)
    refuse('--update and --watch cannot go together', 'every slip would become an expectation');
  if (flags.shard && update)
    refuse('--update and --shard cannot go together', 'a value may be shared with another shard');
  if (flags.shard && minCoverage !== undefined) {
    const hint = 'give each shard --coverage, and give --min-coverage to merge';
    refuse('--min-coverage judges a whole suite, and a shard is only a part', hint);
  }
  for (const name of ['update', 'coverage', 'min-coverage'] as const) {
    if (flags.list && flags[name] !== undefined)
      refuse(`--${name} needs a run, and --list makes none`, 'leave out one of them');
  }
  return {
    update,
    coverage,
    minCoverage,
    lastFailed: flags['last-failed'],
    failuresFile: failuresFile(),
  };
}

function percentage(value: string): number {
  const amount = Number(/^(\d+(?:\.\d+)?)%?$/.exec(value)?.[1]);
  if (amount > 0 && amount < 1 && !value.endsWith('%'))
    refuse(`is a percentage, and ${value} looks like a fraction`, `write 80 for 80%, or ${value}%`);
  return amount <= 100 ? amount : refuse(`needs a number from 0 to 100, got "${value}"`);
}
