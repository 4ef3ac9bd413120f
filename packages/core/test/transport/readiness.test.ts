import { expect, test } from 'vitest';
import { freePort } from '../../src/process/free-port.js';
import { awaitAnswer, isListening } from '../../src/transport/readiness.js';
import { at, serve } from './ears.js';

const patient = { timeoutMs: 100_000, streams: false };

test('a server that starts late is ready at its first answer, of any status', async () => {
  const port = await freePort();
  const ready = awaitAnswer(at(port), patient);
  expect(await isListening(at(port).url)).toBe(false);
  await serve((_, res) => res.writeHead(307, { location: '/mcp' }).end(), '127.0.0.1', port);
  expect(await ready).toBeUndefined();
  expect(await isListening(at(port).url)).toBe(true);
});

test.each(['GET', 'OPTIONS'])('a server that answers only %s is ready', async (method) => {
  const options = await serve((req, res) => req.method === method && res.end());
  expect(await awaitAnswer(options, patient)).toBeUndefined();
});

test('no session is opened on an HTTP+SSE server', async () => {
  const methods: unknown[] = [];
  const options = await serve((req, res) =>
    methods.push(req.method) < 3 ? res.destroy() : res.end(),
  );
  await awaitAnswer(options, { ...patient, streams: true });
  expect(new Set(methods)).toEqual(new Set(['OPTIONS']));
});

test('the deadline says what was awaited and what came instead', async () => {
  const brief = { timeoutMs: 400, streams: false };
  const silent = await serve(() => {});
  const absent = at(await freePort());
  const problems = await Promise.all([awaitAnswer(silent, brief), awaitAnswer(absent, brief)]);
  expect(problems.map((problem) => problem?.message)).toEqual([
    `waited 400ms for an answer from ${silent.url}, but none came`,
    `waited 400ms for an answer from ${absent.url}, but the connection to ${absent.url} was refused`,
  ]);
});

test('what waiting cannot cure is reported at once', async () => {
  const options = { ...(await serve(() => {})), headers: { 'a b': 'c' } };
  expect((await awaitAnswer(options, patient))?.code).toBe('invalid-header');
});

test('an interrupt ends the wait', async () => {
  const interrupt = new AbortController();
  const options = await serve(() => interrupt.abort());
  const problem = await awaitAnswer(options, { ...patient, signal: interrupt.signal });
  expect(problem?.code).toBe('interrupted');
});
