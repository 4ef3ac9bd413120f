import { appendFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

export const LIFE_MS = 180_000;

const text = { type: 'string' };
const toggle = { type: 'boolean' };

/** Described at the top of scripted.js. */
export const { values: flags } = parseArgs({
  options: {
    port: text,
    sse: toggle,
    json: toggle,
    stateless: toggle,
    cert: text,
    key: text,
    token: text,
    era: text,
    revisions: text,
    on: { ...text, multiple: true, default: [] },
    start: text,
    stubborn: toggle,
    journal: text,
  },
});

export function record(entry) {
  if (flags.journal) appendFileSync(flags.journal, `${JSON.stringify(entry)}\n`);
}
