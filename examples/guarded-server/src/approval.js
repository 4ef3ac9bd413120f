import { createInterface } from 'node:readline/promises';

let terminal;
let queue = Promise.resolve();

/** Asks whoever started the server, one question at a time, and waits as long as it takes. */
function ask(what, signal) {
  terminal ??= createInterface({ input: process.stdin, output: process.stderr });
  queue = queue
    .then(() => terminal.question(`allow ${what}? [y/N]\n`, { signal }))
    .then((answer) => answer.trim() === 'y')
    .catch(() => false);
  return queue;
}

/** Each decides whether a tool that changes something may run. */
export const approvalModes = { ask, refuse: () => false, allow: () => true };
