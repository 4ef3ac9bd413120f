import { defaultReporter } from './default.js';
import type { Reporter } from './reporter.js';

interface ReporterEntry {
  readonly about: string;
  /** It shows each case's wire, so the job has to trace. */
  readonly traces?: boolean;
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
  html: {
    about: "one self-contained page with failures first, filters and each case's wire",
    traces: true,
    load: async () => (await import('./html/reporter.js')).htmlReporter,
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

export function needsTrace(choices: readonly ReportChoice[] = []): boolean {
  return choices.some(({ name }) => (reporters[name] as ReporterEntry).traces);
}
