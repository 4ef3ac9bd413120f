// `npm start` runs the example stories; `npm start -- ARGS` runs the CLI where the user typed it.
import { fileURLToPath } from 'node:url';
import { root } from './programs.js';

const example = ['run', 'examples/stories', '--', 'node', 'examples/notes-node/server.js'];
const cli = new URL('../packages/cli/dist/main.js', import.meta.url);
const args = process.argv.slice(2);

// npm passes a signal to the shell between it and us, and some shells die without passing it on.
const shell = process.ppid;
const orphanWatch = setInterval(() => {
  if (process.ppid === shell) return;
  clearInterval(orphanWatch);
  process.kill(process.pid, 'SIGTERM');
}, 200).unref();

// The CLI runs in this process, so its exit code and its signals need no forwarding.
process.chdir(args.length > 0 ? (process.env.INIT_CWD ?? '.') : root);
process.argv = [process.execPath, fileURLToPath(cli), ...(args.length > 0 ? args : example)];
await import(cli.href);
