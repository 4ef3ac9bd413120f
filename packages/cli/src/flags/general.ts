import type { Flags } from './flag.js';
import { on } from './values.js';

/** Understood with any command, and with none. */
export const generalFlags = {
  help: { short: 'h', about: 'show the help', read: on },
  version: { about: 'show the version', read: on },
} satisfies Flags;
