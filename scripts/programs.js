import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../..');

const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** An outer `npm install -g git+…` hands these down, and they would send inner installs astray. */
const outerInstall = /^npm_config_(global|prefix|location|omit|dry_run)$/i;

/**
 * Runs a program to its end and returns its stdout. Its output is shown only if it fails, so
 * set-up stays brief and stdout is left to the command that the user asked for.
 */
export function run(program, args, { cwd = root, env } = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !outerInstall.test(name));
  const options = {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    maxBuffer: Infinity,
    timeout: 600_000,
  };
  // On Windows these two are batch files, which only a shell can start.
  const { error, status, stdout, stderr } =
    process.platform === 'win32' && ['npm', 'npx'].includes(program)
      ? spawnSync(`${program} "${args.join('" "')}"`, { ...options, shell: true })
      : spawnSync(program, args, options);

  if (error?.code === 'ENOENT') throw new Error(`${program} is needed, but is not on the PATH`);
  if (status === 0) return stdout;
  throw new Error(`${program} ${args.join(' ')} failed\n${error ?? ''}${stdout}${stderr}`);
}

/** The pinned pnpm, which nobody has to install first. */
export const pnpm = (args, options) => run('npx', ['-y', packageManager, ...args], options);
