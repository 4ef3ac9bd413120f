import { defaultReporter } from './default.js';
import type { Reporter } from './reporter.js';

interface ReporterEntry {
  readonly about: string;
  load(): Reporter | Promise<Reporter>;
}

export const reporters = {
  default: {
    about: 'for people; its last line is PASS or FAIL',
    load: () => defaultReporter,
  },
  json: {
    about: 'one JSON document with every case, finding and error',
    load: async () => (await import('./json.js')).jsonReporter,
  },
} satisfies Record<string, ReporterEntry>;

/** One `--reporter` flag. Without a file, the report goes to stdout. */
export interface ReportChoice {
  readonly name: keyof typeof reporters;
  readonly file?: string;
}

export function isReporterName(name: string): name is ReportChoice['name'] {
  return Object.hasOwn(reporters, name);
}
