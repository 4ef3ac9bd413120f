import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { assayJson, project, type Report } from '../../../test/support/cli.js';
import { example } from '../../../test/support/real-servers.js';

/** A replacement in a file of the server's src/. Faults live here, so the example shows none. */
type Fault = [file: string, sound: string, faulty: string];

const hasModes = process.platform !== 'win32';
const withoutModes = hasModes ? [] : ['--grep', '^(?!only its owner)'];

async function run(flags: string[], faults: Fault[] = [], approval?: string) {
  const cwd = project({ 'package.json': '{ "type": "module" }' });
  cpSync(example('guarded-server'), cwd, { recursive: true });
  for (const [file, sound, faulty] of faults) {
    const path = join(cwd, 'src', `${file}.js`);
    const source = readFileSync(path, 'utf8');
    expect(source).toContain(sound);
    writeFileSync(path, source.replace(sound, faulty));
  }
  // The sandbox of a failed run is kept, so it should lie where the test run cleans up.
  const scratch = project();
  const env = { GUARDED_APPROVAL: approval, TMPDIR: scratch, TEMP: scratch };
  const outcome = await assayJson(['run', ...flags, ...withoutModes], { cwd, env });
  expect(outcome.report.errors).toEqual([]);
  expect(outcome.report.kept).toHaveLength(outcome.code === 0 ? 0 : 1);
  return outcome;
}

const named = ({ cases }: Report, wanted: string) =>
  cases.filter(({ status }) => status === wanted).map(({ name }) => name);

describe.concurrent('the guarded server', () => {
  test('passes all its stories, and the probe finds that an unapproved call hangs', async () => {
    const { code, report } = await run([]);
    expect(named(report, 'failed')).toEqual([]);
    expect(report.findings).toEqual([]);
    const passed = (part: string) =>
      report.cases.filter(({ file, status }) => file.includes(part) && status === 'passed').length;
    expect(['smoke', 'transport', 'sessions'].map(passed)).toEqual([4, 3, 2]);
    expect(passed('hardening')).toBe(hasModes ? 29 : 27);
    expect(report.cases.flatMap(({ verdict }) => verdict ?? [])).toEqual(['B']);
    expect(code).toBe(0);
  });

  test('its session stories fail when use does not keep a session fresh', async () => {
    const { code, report } = await run(
      ['--server', 'sessions', '--timeout', '4s'],
      [
        ['sessions', 'this.#open.delete(id);', ''],
        ['sessions', 'session.expiry.refresh();', ''],
      ],
    );
    expect(report.cases.map(({ status }) => status)).toEqual(['failed', 'failed']);
    expect(code).toBe(1);
  });
});

// Between them, the faults of a group break every one of its checks.
const groups: [tag: string, checks: number, faults: Fault[]][] = [
  [
    'token',
    hasModes ? 2 : 1,
    [
      ['config', 'randomBytes(32)', 'randomBytes(16)'],
      ['config', '0o600', '0o700'],
    ],
  ],
  [
    'version',
    3,
    [
      ['protocol', 'protocolVersion: REVISION', "protocolVersion: '2025-06-18'"],
      ['sessions', 'randomUUID()', 'String(this.#open.size)'],
    ],
  ],
  [
    'session-required',
    4,
    [
      ['guards', "throw new Refusal(400, 'Mcp-Session-Id is required')", 'return sessions.start()'],
      ['guards', 'sessions.use(id)', 'sessions.use(id) ?? sessions.start()'],
      ['endpoint', 'status: 202', 'status: 204'],
    ],
  ],
  ['auth', 4, [['endpoint', 'requireToken(headers, token);', '']]],
  [
    'json-rpc',
    4,
    [
      ['endpoint', 'Refusal(405', 'Refusal(404'],
      ['guards', "Refusal(400, 'Parse error'", "Refusal(500, 'Parse error'"],
      ['guards', '!isMessage(message)', 'false'],
    ],
  ],
  [
    'exposure',
    4,
    [
      ['tools', '!deny.includes(name)', 'deny.includes(name)'],
      [
        'tools',
        'exposed.find((each) => each.name === name)',
        'tools.find((each) => name.endsWith(each.name))',
      ],
    ],
  ],
  ['execution', 1, [['tools', "readFile(path, 'utf8')", 'path']]],
  [
    'audit',
    hasModes ? 5 : 4,
    [
      ['audit', "write({ ...call, phase: 'start' });", ''],
      ['audit', 'context.session.id', "'somebody'"],
      ['audit', '0o600', '0o700'],
    ],
  ],
  [
    'session-end',
    2,
    [
      ['endpoint', 'status: 204', 'status: 200'],
      ['sessions', 'this.#open.delete(session.id);', ''],
    ],
  ],
];

describe.concurrent('the hardening checks', () => {
  test.each(groups)('of the group %s fail on a faulty server', async (tag, checks, faults) => {
    const stories = `stories/hardening/?-${tag}_test.yaml`;
    const { code, report } = await run([stories, '--server', 'hardening'], faults);
    expect(report.cases.map(({ tags }) => tags)).toEqual(Array(checks).fill([tag]));
    expect(named(report, 'passed')).toEqual([]);
    expect(named(report, 'failed')).toHaveLength(checks);
    // A fault that merely crashed the server would fail them all too.
    const codes = report.cases.flatMap(({ problems }) => problems.map((problem) => problem.code));
    expect(
      codes.filter((each) => !/mismatch|missing|unwanted|unpaired|http-status/.test(each)),
    ).toEqual([]);
    expect(code).toBe(1);
  });
});

describe.concurrent('the approval probe', () => {
  const start = "write({ ...call, phase: 'start' });";
  test.each<[string, string, string, number, Fault[]]>([
    ['A', 'refuses', 'refuse', 0, []],
    ['C', 'runs the tool', 'allow', 1, []],
    ['UNEXPECTED', 'claims success', 'refuse', 1, [['tools', 'not approved`, true', 'fine`']]],
    ['broken audit log', 'records no start', 'refuse', 1, [['audit', start, '']]],
    [
      'broken audit log',
      'records a waiting call as done',
      'ask',
      1,
      [['audit', start, `${start} write({ ...call, phase: 'done' });`]],
    ],
  ])('says %s of a server that %s', async (verdict, _, approval, exitCode, faults) => {
    const { code, report } = await run(['--server', 'approval'], faults, approval);
    expect(report.cases).toMatchObject([{ verdict, status: exitCode === 0 ? 'passed' : 'failed' }]);
    expect(code).toBe(exitCode);
  });
});
