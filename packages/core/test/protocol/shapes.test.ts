import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatPath } from '../../src/json/value.js';
import { REVISIONS } from '../../src/protocol/revisions.js';
import { checkServerMessage } from '../../src/protocol/shapes/check.js';

const LEGACY = '2025-11-25';
const MODERN = '2026-07-28';

const faults = (revision, message, answers?) =>
  checkServerMessage(revision, { jsonrpc: '2.0', ...message }, answers).map(
    (fault) => `${formatPath(fault.path)}: ${fault.message}`,
  );
const answer = (revision, method, result) => faults(revision, { id: 1, result }, method);
const block = (revision, content) => answer(revision, 'tools/call', { content: [content] });

test('a right result with extra keys and a huge id has no fault', () => {
  const result = { resultType: 'complete', content: [{ type: 'text', text: '', more: 1 }] };
  for (const revision of REVISIONS) {
    expect(faults(revision, { id: 2n ** 70n, result }, 'tools/call')).toEqual([]);
  }
});

test('an unknown content type is one fault that names the known ones of the revision', () => {
  const audio = { type: 'audio', data: 'aGk=', mimeType: 'audio/wav' };
  expect(block('2024-11-05', audio)).toEqual([
    'result.content[0].type: expected "text", "image" or "resource", got the string "audio"',
  ]);
  expect(block('2025-03-26', audio)).toEqual([]);
  expect(block(LEGACY, { type: 'constructor' })).toHaveLength(1);
});

test('a fault says what was expected and what came', () => {
  expect(answer(LEGACY, 'tools/list', { tools: [{ name: 5 }], nextCursor: null })).toEqual([
    'result.nextCursor: expected a string, got null',
    'result.tools[0].name: expected a string, got the number 5',
    'result.tools[0].inputSchema: expected a map, got nothing',
  ]);
});

test.each([
  [
    { jsonrpc: '1.0', id: 1, result: { content: [] } },
    'jsonrpc: expected "2.0", got the string "1.0"',
  ],
  [{ id: 1 }, ': expected the key "method", "result" or "error", got none of them'],
  [{ id: 1, result: {}, error: null }, ': expected the key "result" or "error", got both'],
  [{ id: 1, result: null }, 'result: expected a map, got null'],
  [
    { id: 1, error: { code: '1', message: '' } },
    'error.code: expected an integer, got the string "1"',
  ],
  [{ method: 'ping' }, 'id: expected a string or an integer, got nothing'],
  [{ method: 'notifications/progress', params: [] }, 'params: expected a map, got an empty list'],
  [
    { id: null, method: 'notifications/tools/list_changed' },
    'id: expected no id on a notification, got null',
  ],
])('the broken envelope %j is one fault', (message, fault) => {
  expect(faults(LEGACY, message, 'tools/call')).toEqual([fault]);
});

test.each(REVISIONS)('unknown methods and errors without an id are no fault in %s', (revision) => {
  const error = { code: -32700, message: 'parse error' };
  expect([
    ...faults(revision, { method: 'acme/news', params: { a: 1 } }),
    ...answer(revision, 'acme/ask', { resultType: 'acme' }),
    ...faults(revision, { id: null, error }),
    ...faults(revision, { error }),
  ]).toEqual([]);
});

test.each([
  ['', 0],
  ['aGk=', 0],
  ['aGkh\r\naGk=\n', 0],
  ['aGk', 1],
  ['a=k=', 1],
  ['a-_b', 1],
  ['data:image/png;base64,aGk=', 1],
])('the image data %j has %i faults', (data, count) => {
  expect(block(LEGACY, { type: 'image', mimeType: 'image/png', data })).toHaveLength(count);
});

test('megabytes of base64 and of a data URI are checked', () => {
  const blob = 'aGkh'.repeat(2_000_000);
  const read = (contents) => answer(LEGACY, 'resources/read', { contents: [contents] });
  expect(read({ uri: `data:;base64,${blob}`, blob })).toEqual([]);
  expect(read({ uri: '/no/scheme', blob: `${blob}!!!!` })).toHaveLength(2);
  expect(read({ uri: 'a:b' })).toEqual([
    'result.contents[0]: expected the key "text" or "blob", got neither',
  ]);
});

test('more than 100 completions are a fault', () => {
  const completion = { values: Array(101).fill('a') };
  expect(answer('2024-11-05', 'completion/complete', { completion })).toEqual([
    'result.completion.values: expected at most 100 items, got 101',
  ]);
});

test('a tool call may start a task in 2025-11-25 only', () => {
  const task = { taskId: 't', status: 'working', createdAt: '', lastUpdatedAt: '', ttl: null };
  expect(answer(LEGACY, 'tools/call', { task })).toEqual([]);
  expect(answer(LEGACY, 'tools/call', { task: { ...task, status: 'done' } })).toHaveLength(1);
  expect(answer('2025-06-18', 'tools/call', { task })).toHaveLength(1);
});

test('a modern list needs its result type and caching fields', () => {
  expect(answer(MODERN, 'tools/list', { tools: [] })).toEqual([
    'result.resultType: expected a string, got nothing',
    'result.ttlMs: expected an integer of 0 or more, got nothing',
    'result.cacheScope: expected "public" or "private", got nothing',
  ]);
});

test('input_required must ask for something, and only where it is allowed', () => {
  const asking = { resultType: 'input_required', inputRequests: { a: { method: 'roots/list' } } };
  expect(answer(MODERN, 'prompts/get', asking)).toEqual([]);
  expect(answer(MODERN, 'tools/list', asking)).toEqual([
    'result.resultType: expected "complete", got the string "input_required"',
  ]);
  expect(answer(MODERN, 'tools/call', { resultType: 'input_required' })).toEqual([
    'result: expected the key "inputRequests" or "requestState", got neither',
  ]);
  expect(answer(MODERN, 'tools/call', { requestState: 's' })).toHaveLength(1);
  expect(answer(MODERN, 'tools/call', { resultType: 'done', content: [] })).toHaveLength(1);
});

test('a request from a modern server is a fault', () => {
  expect(faults(LEGACY, { id: 1, method: 'roots/list' })).toEqual([]);
  expect(faults(MODERN, { id: 1, method: 'roots/list' })).toEqual([
    expect.stringContaining('sends no requests'),
  ]);
});

test('a long list of broken items gives only the first faults', () => {
  expect(answer(LEGACY, 'tools/list', { tools: Array(100_000).fill(1) })).toHaveLength(20);
});

test('any message gets a verdict', () => {
  const key = fc.constantFrom('content', 'tools', 'type', 'task', 'resultType', '_meta', 'code');
  const part = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })),
  );
  const method = fc.constantFrom('tools/call', 'tools/list', 'elicitation/create', '__proto__');
  const message = fc.record(
    { id: part, method, params: part, result: part, error: part },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.constantFrom(...REVISIONS), message, method, (revision, sent, answers) => {
      expect(checkServerMessage(revision, sent, answers)[0].path).toEqual(['jsonrpc']);
    }),
    { seed: 1, numRuns: 300 },
  );
});
