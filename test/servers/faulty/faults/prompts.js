import { prompt } from '../catalogue.js';
import { MODERN, failure } from '../rpc.js';

const gets = (change) => (request, next) =>
  request?.method === 'prompts/get' && request.params ? change(request, next) : next();

const embedding = (more) => (catalogue) => {
  const content = {
    type: 'resource',
    resource: { uri: 'note://fixed/welcome', text: 'Hi', ...more },
  };
  catalogue.prompts.push(
    prompt('embed', { get: () => ({ messages: [{ role: 'user', content }] }) }),
  );
};

export default {
  'prompt-listed-twice': {
    rule: 'prompts/unique-names',
    catalogue: ({ prompts }) => prompts.push(prompt('review')),
  },
  'prompt-embeds-a-resource': { rule: null, catalogue: embedding({ mimeType: 'text/plain' }) },
  'prompt-embeds-without-type': { rule: 'prompts/mime-types', catalogue: embedding() },
  'unknown-prompt-is-internal-error': {
    rule: 'prompts/unknown-prompt',
    message: gets(async ({ id }, next) => {
      const response = await next();
      return /unknown name/.test(response?.error?.message) ? failure(id, -32603, 'oops') : response;
    }),
  },
  'prompt-argument-not-checked': {
    rule: 'prompts/missing-argument',
    without: ['prompt-arguments'],
  },
  'prompt-takes-a-string': {
    rule: 'prompts/invalid-arguments',
    message: gets(({ params }, next) => {
      if (typeof params.arguments === 'string') params.arguments = { name: params.arguments };
      return next();
    }),
  },
  'string-arguments-spoil-the-prompts': {
    rule: 'prompts/invalid-arguments',
    severity: 'error',
    says: 'no longer works',
    message(message, next, { server: { state } }) {
      const { id, method, params } = message ?? {};
      state.spoilt ||= method === 'prompts/get' && typeof params?.arguments === 'string';
      const fails = state.spoilt && id !== undefined && method !== 'initialize';
      return fails ? failure(id, -32603, 'oops') : next();
    },
  },
  'prompt-insists-on-arguments': {
    rule: 'prompts/optional-arguments',
    message: gets(({ id, params }, next) =>
      params.arguments ? next() : failure(id, -32602, 'arguments is missing'),
    ),
  },
  'getting-adds-a-prompt': {
    rule: 'prompts/same-list',
    protocol: MODERN,
    transport: 'stdio',
    result(result, { method }, { server: { state, catalogue } }) {
      if (method === 'prompts/get') state.added ??= catalogue.prompts.push(prompt('follow-up'));
    },
  },
};
