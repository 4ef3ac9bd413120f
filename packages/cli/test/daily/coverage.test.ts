import { uniteCoverage, type Coverage } from '@mcp-assay/core';
import { describe, expect, test } from 'vitest';
import { folder, story, TOOL_ERROR } from './folder.js';

const inputSchema = {
  type: 'object',
  properties: { unit: { enum: ['c', 'f'] }, rows: { items: { $ref: '#/$defs/row' } } },
  $defs: { row: { properties: { id: {}, child: { $ref: '#/$defs/row' } } } },
};
const tool = (name: string) => ({ name, inputSchema: { type: 'object' } });
const replies = {
  tools: { broken: TOOL_ERROR },
  lists: {
    'tools/list': {
      result: { tools: [{ name: 'echo', inputSchema }, tool('broken'), tool('stall')] },
    },
    'resources/list': { result: { resources: [{ name: 'r', uri: 'note://all' }] } },
    'resources/templates/list': {
      result: {
        resourceTemplates: ['note://one/{id}', 'note://{id}/raw'].map((uriTemplate) => ({
          name: 't',
          uriTemplate,
        })),
      },
    },
    'prompts/list': { result: { prompts: [{ name: 'greet', arguments: [{ name: 'who' }] }] } },
  },
};
const files = {
  'a_test.yaml': story(
    'call: echo\nwith: { unit: c, rows: [{ id: 1 }] }',
    'call: echo\nwith: { unit: f }\nskip: later',
    'call: stall\ntimeout: 50ms\nexpect: { timedOut: true }',
    'read: note://one/7',
  ),
  'b_test.yaml': story(
    'in: { jsonrpc: "2.0", id: 1, method: tools/call, params: { name: broken } }\nout: { id: 1 }',
    'prompt: greet\nwith: { who: me }',
  ),
};

describe.concurrent('--coverage', () => {
  test('counts what was sent and answered in both forms, and names what is missing', async () => {
    const { stdout, code } = await folder(files, replies).run('--coverage');
    expect(stdout).toContain(
      [
        'coverage 58.8% (10 of 17)',
        '  tools        2/3     missing stall',
        '  resources    0/1     missing note://all',
        '  templates    1/2     missing note://{id}/raw',
        '  prompts      1/1',
        '  parameters   4/5     missing echo.rows[].child',
        '  enum values  1/2     missing echo.unit="f"',
        '  error paths  1/3     missing echo',
      ].join('\n'),
    );
    expect(code).toBe(0);
  });

  test('the parts of a suite unite to the coverage of the whole', async () => {
    const { json } = folder(files, replies);
    const of = async (path: string) => (await json(path, '--coverage')).report.coverage as Coverage;
    const [a, b, whole] = await Promise.all([of('a_test.yaml'), of('b_test.yaml'), of('.')]);
    expect(a.percent).toBeLessThan(whole.percent ?? 0);
    expect(uniteCoverage([...a.servers, ...b.servers])).toEqual(whole);
  });

  test.each([
    ['58', 0],
    ['59%', 1],
  ])('--min-coverage %s exits with %i', async (minimum, code) => {
    expect((await folder(files, replies).run('--min-coverage', minimum)).code).toBe(code);
  });

  test.each([
    ['empty', {}, 'offers no tools'],
    [
      'unlistable',
      { ...replies.lists, 'tools/list': { error: { code: 1, message: 'no' } } },
      'tools/list failed',
    ],
  ])('an %s catalogue meets no minimum', async (_, lists, cause) => {
    const { report, code } = await folder(files, { lists }).json('--min-coverage', '0');
    expect(report.findings).toMatchObject([
      { rule: 'coverage/unknown', message: expect.stringContaining(cause) },
    ]);
    expect(code).toBe(1);
  });

  test.each(['101', '0.8', 'all'])('--min-coverage %s is refused', async (minimum) => {
    expect((await folder(files).run('--min-coverage', minimum)).code).toBe(2);
  });
});
