import { setTimeout as pause } from 'node:timers/promises';
import { prompt, resource, text, tool } from '../catalogue.js';
import { RpcError, failure } from '../rpc.js';

const never = () => new Promise(() => {});
const refuses = (refused, code) => (message, next) =>
  message?.method === refused && message.id !== undefined
    ? failure(message.id, code, 'refused')
    : next();
const throws = (code, message) => () => {
  throw new RpcError(code, message);
};
const adds =
  (...tools) =>
  (catalogue) =>
    catalogue.tools.unshift(...tools);

export default {
  'initialize-refused': {
    rule: 'smoke/connect',
    protocol: 'auto',
    options: { revisions: ['2025-11-25'] },
    severity: 'error',
    message: refuses('initialize', -32603),
  },
  'pinned-initialize-fails': {
    rule: 'smoke/connect',
    severity: 'error',
    message: refuses('initialize', -32603),
  },
  'pinned-initialize-names-no-version': {
    rule: 'protocol/message-shape',
    result: (result, { method }) =>
      method === 'initialize' ? { ...result, protocolVersion: undefined } : result,
  },
  'silent-after-initialize': {
    rule: 'smoke/responds',
    severity: 'error',
    hangs: true,
    message: (message, next) => (/initialize/.test(message.method) ? next() : never()),
  },
  'tools-list-fails': {
    rule: 'smoke/list-tools',
    severity: 'error',
    message: refuses('tools/list', -32603),
  },
  'tools-list-never-ends': {
    rule: 'smoke/list-tools',
    says: 'never ends',
    result: (result, { method }) =>
      method === 'tools/list' ? { ...result, nextCursor: 'from-2' } : result,
  },
  'resources-list-fails': {
    rule: 'smoke/list-resources',
    message: refuses('resources/list', -32603),
  },
  'templates-list-fails': {
    rule: 'smoke/list-templates',
    message: refuses('resources/templates/list', -32603),
  },
  'templates-list-unknown': { rule: null, message: refuses('resources/templates/list', -32601) },
  'prompts-list-fails': { rule: 'smoke/list-prompts', message: refuses('prompts/list', -32603) },
  'listed-resource-unreadable': {
    rule: 'smoke/read-resources',
    severity: 'warning',
    catalogue: ({ resources }) =>
      resources.push(resource('gone', { read: throws(-32002, 'not found') })),
  },
  'listed-prompt-fails': {
    rule: 'smoke/get-prompts',
    severity: 'warning',
    catalogue: ({ prompts }) =>
      prompts.push(prompt('broken', { get: throws(-32603, 'no template') })),
  },
  'tools-call-unserved': {
    rule: 'smoke/call-tools',
    severity: 'error',
    message: refuses('tools/call', -32601),
  },
  'listed-tool-unknown': {
    rule: 'smoke/call-tools',
    severity: 'warning',
    catalogue: adds(tool('ghost', { run: throws(-32602, 'Unknown tool: ghost') })),
  },
  'tool-crashes': {
    rule: 'smoke/call-tools',
    severity: 'error',
    transport: 'stdio',
    catalogue: adds(tool('boom', { run: () => process.exit(1) })),
  },
  'slow-tool-crashes-beside-another': {
    rule: 'smoke/call-tools',
    severity: 'error',
    transport: 'stdio',
    check: { rules: ['smoke'] },
    catalogue: adds(
      tool('fuse', { run: () => pause(300).then(() => process.exit(1)) }),
      tool('bystander', { run: () => pause(400, text('done')) }),
    ),
  },
  'one-tool-never-answers': {
    rule: 'smoke/call-tools',
    severity: 'error',
    says: 'stuck gave neither a response nor progress',
    hangs: true,
    catalogue: adds(tool('stuck', { run: never })),
  },
  'no-tool-answers': {
    rule: 'smoke/call-tools',
    severity: 'error',
    hangs: true,
    message: (message, next) => (message?.method === 'tools/call' ? never() : next()),
  },
  'slow-and-failing-tools': {
    rule: null,
    catalogue: adds(
      tool('slow', { run: () => pause(250, text('done')) }),
      tool('failing', { run: () => ({ ...text('the disk is full'), isError: true }) }),
      tool('picky', { run: throws(-32602, 'no such record') }),
    ),
  },
};
