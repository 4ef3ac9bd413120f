import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../../test/support/cli.js';

export const varied = ['--', process.execPath, join(root, 'packages/cli/test/author/server.js')];
export const notes = ['--', process.execPath, join(root, 'examples/notes-node/server.js')];

export const read = (cwd: string, name: string): string => readFileSync(join(cwd, name), 'utf8');
