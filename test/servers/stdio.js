import { createInterface } from 'node:readline';
import { receive } from './actions.js';

export const stdout = {
  before: '',
  after: '\n',
  write: (bytes) => new Promise((done) => process.stdout.write(bytes, done)),
};

export function serveStdio() {
  process.stdout.on('error', () => {});
  createInterface({ input: process.stdin }).on('line', (line) => receive(line, stdout));
}
