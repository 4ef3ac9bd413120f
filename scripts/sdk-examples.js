import { join } from 'node:path';
import { root, run } from './programs.js';
import { whenStale } from './when-stale.js';

const windows = process.platform === 'win32';
const venv = 'examples/notes-python/.venv';
const goFolder = 'examples/notes-go';

/** Where `buildSdkExamples` leaves the Python that has the SDK, and the Go server. */
export const python = join(root, venv, windows ? 'Scripts/python.exe' : 'bin/python');
export const goServer = join(root, goFolder, 'dist', windows ? 'notes.exe' : 'notes');

export function buildSdkExamples() {
  const requirements = 'examples/notes-python/requirements.txt';
  whenStale({ doing: 'Installing the Python SDK', inputs: [requirements], output: venv }, () => {
    run(windows ? 'python' : 'python3', ['-m', 'venv', '--clear', venv]);
    run(python, ['-m', 'pip', 'install', '--no-compile', '--requirement', requirements]);
  });
  // Go knows what is stale, and building fills the cache that `go run` starts from.
  console.error('Building the Go example...');
  run('go', ['build', '-o', goServer, '.'], { cwd: join(root, goFolder) });
}
