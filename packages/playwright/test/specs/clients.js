import { realpathSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@mcp-assay/playwright';
import { Client as Client2 } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { McpError, ResultSchema } from '@modelcontextprotocol/sdk/types.js';

const doing = (...actions) => ({ name: 'echo', arguments: { do: actions } });
const seen = (client) => client.request({ method: 'seen' }, ResultSchema);
const said = async (client, ...actions) =>
  (await client.callTool(doing(...actions))).content[0].text;
const overHttp = { args: ['--port', '${port}'], url: 'http://127.0.0.1:${port}/mcp' };
const ELICIT = {
  method: 'elicitation/create',
  params: { message: 'sure?', requestedSchema: { type: 'object', properties: {} } },
};

test("client is the SDK's own, has pinged, and runs in the output folder", async ({ client }) => {
  expect(client).toBeInstanceOf(Client);
  const { cwd, messages } = await seen(client);
  expect(cwd).toBe(realpathSync(test.info().outputDir));
  expect(messages.map(({ method }) => method)).toEqual([
    'initialize',
    'notifications/initialized',
    'ping',
  ]);
  const refused = client.callTool(doing({ error: { code: -32602, message: 'no' } }));
  await expect(refused).rejects.toBeInstanceOf(McpError);
});

test('each client has its own server, env, cwd and sandbox', async ({ startClient }) => {
  const a = await startClient({ env: { SCRIPTED_A: '${env.FROM_OUTSIDE}' }, cwd: '.' });
  const b = await startClient({ sandbox: { write: { note: 'hi' } }, cwd: '${sandbox}' });
  expect(await seen(a.client)).toMatchObject({
    env: { SCRIPTED_A: 'outside' },
    cwd: process.cwd(),
  });
  expect((await seen(b.client)).cwd).toBe(await b.variable('sandbox'));
});

test('a config is passed by its relative path', async ({ startClient }) => {
  const command = ['node', 'words.js'];
  const plain = await startClient({ command, args: ['-x'], config: { a: 1 } });
  expect(JSON.parse(plain.stderr())).toEqual({
    words: ['-x', '--config', expect.stringMatching(/^mcp-config-\d+\.json$/)],
    config: { a: 1 },
  });
  const joined = await startClient({ command, cwd: '.', config: { b: 2 }, configFlag: '--set=' });
  expect(JSON.parse(joined.stderr())).toEqual({
    words: [expect.stringMatching(/^--set=test-results\//)],
    config: { b: 2 },
  });
});

for (const [name, options] of Object.entries({
  stdio: {},
  HTTP: overHttp,
  'HTTP+SSE': {
    args: [...overHttp.args, '--sse'],
    url: 'http://127.0.0.1:${port}/sse',
    transport: 'sse',
  },
})) {
  test(`questions, progress and notifications pass over ${name}`, async ({ startClient }) => {
    const { client, cwd, notifications } = await startClient({
      ...options,
      roots: ['.'],
      rootsDelay: 20,
      elicitation: ({ message }) => ({ action: 'accept', content: { message } }),
      sampling: { role: 'assistant', model: 'm', content: { type: 'text', text: 'hi' } },
    });
    const sample = { method: 'sampling/createMessage', params: { messages: [], maxTokens: 1 } };
    const questions = [{ method: 'roots/list' }, ELICIT, sample];
    expect(JSON.parse(await said(client, { questions }))).toMatchObject([
      { roots: [{ uri: pathToFileURL(cwd).href }] },
      { content: { message: 'sure?' } },
      { model: 'm' },
    ]);
    const steps = [];
    const onprogress = ({ progress }) => steps.push(progress);
    await client.callTool(doing({ progress: 1 }, { say: 'done' }), undefined, { onprogress });
    expect(steps).toEqual([1]);
    expect(notifications()).toMatchObject([{ method: 'notifications/progress' }]);
  });
}

for (const [name, options] of Object.entries({ stdio: {}, HTTP: overHttp })) {
  test(`version 2 of the client speaks 2026-07-28 over ${name}`, async ({ startClient }) => {
    const { client, notifications } = await startClient({
      ...options,
      client: new Client2({ name: 'mine', version: '1' }),
      protocol: '2026-07-28',
      elicitation: { action: 'decline' },
    });
    expect(client.getProtocolEra()).toBe('modern');
    expect(await said(client, { questions: [ELICIT] })).toBe('[{"action":"decline"}]');
    const subscription = await client.listen({ toolsListChanged: true });
    await said(client, { changed: 'tools' }, { say: '' });
    await expect
      .poll(() => notifications().map(({ method }) => method))
      .toContain('notifications/tools/list_changed');
    await subscription.close();
  });

  test(`version 2 falls back to a legacy server over ${name}`, async ({ startClient }) => {
    const { client } = await startClient({
      ...options,
      args: [...(options.args ?? []), '--era', 'legacy'],
      client: new Client2({ name: 'mine', version: '1' }, { versionNegotiation: { mode: 'auto' } }),
    });
    expect(client.getProtocolEra()).toBe('legacy');
  });
}

test('a legacy revision can be pinned', async ({ startClient }) => {
  const { client } = await startClient({ protocol: '2025-03-26' });
  expect((await seen(client)).messages[0].params.protocolVersion).toBe('2025-03-26');
  const other = startClient({ protocol: '2025-03-26', args: ['--revisions', '2025-06-18'] });
  await expect(other).rejects.toThrow('does not speak 2025-03-26: it offered 2025-06-18');
});

test('mistakes in the options are named', async ({ startClient }) => {
  await expect(startClient({ timout: '1s' })).rejects.toThrow(/unknown key timout[^]*timeout/);
  await expect(startClient({ timeout: 'soon' })).rejects.toThrow('timeout takes a duration');
  await expect(startClient({ cwd: 'nowhere' })).rejects.toThrow('nowhere does not exist');
  await expect(startClient({ command: ['no-such-program'] })).rejects.toThrow('command not found');
  await expect(startClient({ protocol: '2026-07-28' })).rejects.toThrow('use the mcp fixture');
  await expect(startClient({ scope: 'worker', sampling: () => {} })).rejects.toThrow('shared');
});

test('a request that times out says what it waited for', async ({ client }) => {
  const stalled = client.callTool(doing({ stall: true }), undefined, { timeout: 50 });
  await expect(stalled).rejects.toThrow('after 50ms waiting for the response to tools/call');
});

test('logLines are steady', async ({ startClient }) => {
  const { client, logLines, cwd } = await startClient();
  const log = `2026-01-02T03:04:05.678Z \x1b[32mready\x1b[0m\n\n[03:04:05] in ${cwd}/a at 12:30:00`;
  await said(client, { log }, { say: '' });
  await expect.poll(logLines).toEqual(['ready', 'in <output>/a at 12:30:00']);
});

test('a warning does not fail', async ({ mcp }) => {
  await mcp.request('tools/list', { do: [{ result: { tools: [{ name: 1 }] } }] });
});

test('an exit can be expected', async ({ startClient }) => {
  const { client } = await startClient({ mayExit: true });
  await expect(said(client, { exit: 4 })).rejects.toThrow('exited with code 4');
  await expect(client.listTools()).rejects.toThrow('exited with code 4');
});

test('mcp speaks the newest revision, and sends anything', async ({ mcp }) => {
  expect(mcp.revision).toBe('2026-07-28');
  expect((await mcp.call('echo', { do: [{ tell: 'x' }, { say: 'hi' }] })).content[0].text).toBe(
    'hi',
  );
  expect(mcp.notifications().at(-1)).toMatchObject({ params: { data: 'x' } });
  expect((await mcp.request('nothing')).error.code).toBe(-32601);
  expect(await mcp.send('{', { timeout: 30_000 })).toMatchObject([{ error: { code: -32700 } }]);
  const error = { code: -32602, message: 'no' };
  await expect(mcp.call('echo', { do: [{ error }] })).rejects.toMatchObject({ code: -32602 });
});

test('mcp leaves the handshake to the test', async ({ startMcp }) => {
  const mcp = await startMcp({ handshake: false });
  const clientInfo = { name: 'mine', version: '1' };
  const params = { protocolVersion: '2024-11-05', capabilities: {}, clientInfo };
  expect(await mcp.send({ jsonrpc: '2.0', id: 7, method: 'initialize', params })).toMatchObject([
    { id: 7 },
  ]);
  expect(mcp.revision).toBe('2024-11-05');
});

test.describe('by name', () => {
  test.use({ mcpServer: 'named' });
  test('a server comes from assay.yaml', async ({ startClient }) => {
    const { client } = await startClient({ env: { SCRIPTED_B: 'test' } });
    expect((await seen(client)).env).toEqual({ SCRIPTED_A: 'yaml', SCRIPTED_B: 'test' });
  });
});

test.describe('shared', () => {
  test.use({ mcpScope: 'worker' });
  for (const count of ['1', '2']) {
    test(`test ${count} of a worker gets its server`, async ({ startClient }) => {
      const { client, notifications } = await startClient();
      expect(await said(client, { tell: count }, { count: 'calls' })).toBe(count);
      expect(notifications()).toMatchObject([{ params: { data: count } }]);
      if (count === '2') await client.close();
    });
  }
  test('a closed one is replaced', async ({ client }) => {
    expect(await said(client, { count: 'calls' })).toBe('1');
  });
});
