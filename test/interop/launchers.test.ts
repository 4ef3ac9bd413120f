import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { goServer } from '../../scripts/sdk-examples.js';
import { assay, freePort, project, startAssay } from '../support/cli.js';
import { example, onLoopback } from '../support/real-servers.js';

// A launcher runs the server as a child of its own. Over HTTP these servers do not watch stdin, so
// they outlive a runner that ends only the launcher. They all ignore a last argument, the mark.
const launchers: Record<string, (port: number, mark: string) => string[]> = {
  'go run': (port, mark) => [
    ...['--', 'go', 'run', '-C', example('notes-go'), '.'],
    ...['--port', `${port}`, mark],
  ],
  npx: (port, mark) => [
    ...['--env', `PORT=${port}`, '--env', `NODE_OPTIONS=${onLoopback}`],
    ...['--env', 'npm_config_update_notifier=false'],
    ...['--', 'npx', '--offline', '--no', 'mcp-server-everything', 'streamableHttp', mark],
  ],
  // Without a second command, a shell may replace itself with the first.
  'sh -c': (port, mark) => ['--', 'sh', '-c', `"$0" --port ${port} ${mark}; true`, goServer],
};

const ping = `in: { jsonrpc: '2.0', id: 1, method: ping }\n`;
const stories = {
  passing: `${ping}out: { id: 1, result: {} }`,
  failing: `${ping}out: { id: 1, result: { pong: true } }`,
  waiting: `${ping}out: { method: notifications/never }`,
};

async function prepare(launcher: string, story: keyof typeof stories) {
  const [port, mark] = [await freePort(), randomUUID()];
  const url = `http://127.0.0.1:${port}/mcp`;
  const folder = project({ 'ping_test.yaml': stories[story] });
  return {
    args: ['run', folder, '--timeout', '90s', '--url', url, ...launchers[launcher]!(port, mark)],
    answers: () => fetch(url, { method: 'HEAD' }).then(Boolean, () => false),
    processes: () =>
      execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => line.includes(mark)),
  };
}

describe.skipIf(process.platform === 'win32').concurrent.each(Object.keys(launchers))(
  'nothing is left behind under %s',
  (launcher) => {
    test.each([
      ['passing', 0],
      ['failing', 1],
    ] as const)('after a %s run', async (story, exitCode) => {
      const { args, processes } = await prepare(launcher, story);
      const { code, stdout, stderr } = await assay(args);
      expect(code, stdout + stderr).toBe(exitCode);
      expect(processes()).toEqual([]);
    });

    test.for(['SIGINT', 'SIGTERM'] as const)('after %s', async (signal, { expect }) => {
      const { args, answers, processes } = await prepare(launcher, 'waiting');
      const { child, done } = startAssay(args);
      try {
        await expect.poll(answers, { timeout: 60_000, interval: 100 }).toBe(true);
        // The runner, the launcher and the server.
        expect(processes().length).toBeGreaterThanOrEqual(3);
      } finally {
        child.kill(signal);
      }
      expect((await done).code).not.toBe(0);
      expect(processes()).toEqual([]);
    });
  },
);
