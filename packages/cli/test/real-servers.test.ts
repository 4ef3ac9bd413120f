import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assay, assayJson, project } from '../../../test/support/cli.js';
import { oracles } from '../../../test/support/oracles.js';
import {
  everything,
  example,
  expectCleanPass,
  expectEveryRevision,
  postgres,
} from '../../../test/support/real-servers.js';

describe.concurrent('the reference servers', () => {
  const cwd = example('reference-servers');

  test.each(['filesystem', 'memory', 'everything'])('%s passes its stories', async (server) => {
    await expectCleanPass(['--server', server], { cwd });
  });

  test.each(['http', 'sse'] as const)('everything passes them over %s too', async (transport) => {
    await expectCleanPass([join(cwd, 'everything'), ...(await everything(transport))]);
  });
});

describe.concurrent('the notes servers', () => {
  test('the server with no dependencies passes the stories', async () => {
    const command = [process.execPath, example('notes-node/server.js')];
    await expectCleanPass([example('stories'), '--', ...command]);
  });

  test.each(['stdio', 'http'] as const)(
    'the TypeScript SDK passes one set of stories in every revision over %s',
    (server) => expectEveryRevision('notes-typescript', server),
  );
});

describe.skipIf(!oracles).concurrent('stories written for mcp-autotest', () => {
  const stories = (path: string) => join(oracles!, 'stories', path);

  test('its own pass unchanged against server-postgres, with its spelling of the command', async () => {
    const [, ...command] = await postgres();
    const { code, report } = await assayJson(['run', stories('mcp-autotest'), ...command]);
    expect(report.cases.map(({ status }) => status)).toEqual(['passed', 'passed']);
    expect(code).toBe(0);
  });

  test('a changed description fails at its line', async () => {
    const original = readFileSync(stories('mcp-autotest/list_tools_test.yaml'), 'utf8');
    const changed = original.replace('read-only', 'read-write');
    const line = changed.split('\n').findIndex((text) => text.includes('read-write')) + 1;
    const cwd = project({ 'tools_test.yaml': changed });

    const { code, stdout } = await assay(['run', '.', ...(await postgres())], { cwd });
    expect(stdout).toContain(`FAIL tools_test.yaml:${line} `);
    expect(stdout).toMatch(new RegExp(`${line} \\|.*read-write`));
    expect(stdout).toContain('read-only');
    expect(code).toBe(1);
  });

  test('every file of foxy-contexts loads', async () => {
    const cwd = stories('foxy-contexts');
    const files = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('_test.yaml'))
      .map((file) => file.replaceAll('\\', '/'));

    const { code, stdout, stderr } = await assay(['run', '--list', '--recursive', '.'], { cwd });
    expect(code, stdout + stderr).toBe(0);
    expect(files).not.toEqual([]);
    expect(files.filter((file) => !stdout.includes(file))).toEqual([]);
  });
});
