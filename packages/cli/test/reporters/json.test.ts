import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assay, assayJson } from '../../../../test/support/cli.js';
import { failing, passing, SERVER, story, suite } from './stories.js';

describe.concurrent('the JSON report', () => {
  test('is alone on stdout, with -v on stderr', async () => {
    const cwd = suite(story('odd \u202e\x7f'), failing);
    const outcome = await assayJson(['run', '-v', 'tests', ...SERVER], { cwd });
    const file = 'tests/a_test.yaml';
    expect(outcome.report).toMatchObject({
      version: 1,
      ok: false,
      cases: [
        { name: 'odd \u202e\x7f', file, line: 1, status: 'passed', verdict: null, problems: [] },
        { name: 'adds', file, line: 5, status: 'failed', problems: [{ path: 'result.total' }] },
      ],
      findings: [],
      errors: [],
    });
    expect(outcome.stdout).not.toContain('\u202e');
    expect(outcome.stderr).toContain('"method":"echo"');
    expect(outcome.code).toBe(1);
  });

  test("names a finding's rule, as the default report does; --strict fails on it", async () => {
    const cwd = suite(story('lists', 'tools/list', { tools: 'none' }));
    const args = ['run', 'tests', '--strict', '--reporter', 'default=out.txt', ...SERVER];
    const { code, report } = await assayJson(args, { cwd });
    const [{ rule, ...finding }] = report.findings;
    expect(finding.severity).toBe('warning');
    expect(finding).not.toHaveProperty('code');
    expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toContain(`warning ${rule}: `);
    expect([code, report.ok]).toEqual([1, false]);
  });

  test.each([
    [2, 'input', ['tests', '--timeot', '5s', '--reporter', 'json', ...SERVER]],
    [3, 'server', ['tests', '--reporter', 'json', '--', './no-such-server']],
  ])('is also printed on exit %i', async (exit, blame, args) => {
    const { code, stdout, stderr } = await assay(['run', ...args], { cwd: suite(passing) });
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({ ok: false, cases: [], errors: [{ blame }] });
    expect(stderr).toContain(report.errors[0].message);
    expect(code).toBe(exit);
  });

  test('holds what --list found', async () => {
    const { report } = await assayJson(['run', 'tests', '--list'], { cwd: suite(passing) });
    expect(report).toMatchObject({ ok: true, cases: [], listed: [{ name: 'passes', line: 1 }] });
  });

  test('goes into a new folder, beside the default report on stdout', async () => {
    const cwd = suite(passing);
    const args = ['run', 'tests', '--reporter', 'json=a/b/c=d.json', ...SERVER];
    const { code, stdout } = await assay(args, { cwd });
    expect(readdirSync(join(cwd, 'a/b'))).toEqual(['c=d.json']);
    expect(JSON.parse(readFileSync(join(cwd, 'a/b/c=d.json'), 'utf8')).ok).toBe(true);
    expect([code, stdout.slice(-5)]).toEqual([0, 'PASS\n']);
  });

  test('is an error when it cannot be written, and the results still show', async () => {
    const args = ['run', 'tests', '--reporter', 'json=tests', ...SERVER];
    const { code, stdout, stderr } = await assay(args, { cwd: suite(passing) });
    expect(stderr).toContain('cannot write the report tests: ');
    expect(stdout).toMatch(/1 passed.*\nFAIL\n$/);
    expect(code).toBe(2);
  });
});
