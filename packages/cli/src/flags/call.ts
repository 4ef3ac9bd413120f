import type { Flags } from './flag.js';
import { names } from './values.js';

export const callFlags = {
  call: {
    takes: 'TOOL',
    about: "also call this tool, though it is not marked as read-only; '*' is all; may be repeated",
    rerun: true,
    read: names,
  },
} satisfies Flags;
