// A server that never answers, with a child. Each leaves a file when it is sent SIGTERM, which the
// end of the container alone would not do.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const [, file, role = 'server'] = process.argv;

process.on('SIGTERM', () => {
  writeFileSync(`${role}.stopped`, '');
  process.exit(0);
});
setInterval(() => {}, 1000);
if (role === 'server') spawn(process.execPath, [file, 'child'], { stdio: 'ignore' });
writeFileSync(`${role}.started`, '');
