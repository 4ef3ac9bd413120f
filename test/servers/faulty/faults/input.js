import { text } from '../catalogue.js';
import { withTool } from '../on-method.js';
import { MODERN, RpcError, invalidParams, metaOf } from '../rpc.js';

const form = (name) => ({
  message: 'Please fill this in.',
  requestedSchema: { type: 'object', properties: { [name]: { type: 'string' } } },
});
const link = (url) => ({ mode: 'url', message: 'Please sign in.', url });
const sample = (more) => ({
  messages: [{ role: 'user', content: { type: 'text', text: 'Hello' } }],
  maxTokens: 10,
  ...more,
});

/** A modern tool that asks one question of a client that declares `path`. */
const asks = (path, params, { answered, unanswered } = {}) => ({
  protocol: MODERN,
  message(request, next, context) {
    context.request = request;
    return next();
  },
  catalogue: withTool(({ request }) => {
    const offered = path.reduce(
      (value, key) => value?.[key],
      metaOf(request, 'clientCapabilities'),
    );
    const requiredCapabilities = path.reduceRight((value, key) => ({ [key]: value }), {});
    if (!offered) throw new RpcError(-32021, 'a capability is missing', { requiredCapabilities });
    const { inputResponses } = request.params;
    if (inputResponses?.question) return answered?.(inputResponses.question) ?? text('thanks');
    if (inputResponses) unanswered?.();
    const method = path[0] === 'sampling' ? 'sampling/createMessage' : 'elicitation/create';
    return { resultType: 'input_required', inputRequests: { question: { method, params } } };
  }),
});

export default {
  'asks-for-a-name': { rule: null, ...asks(['elicitation'], form('name')) },
  'asks-for-a-sample': { rule: null, ...asks(['sampling'], sample()) },
  'input-of-an-undeclared-kind': {
    rule: 'mrtr/capabilities',
    protocol: MODERN,
    catalogue: withTool(() => ({
      resultType: 'input_required',
      inputRequests: { where: { method: 'roots/list' } },
    })),
  },
  'decline-not-handled': {
    rule: 'elicitation/declined',
    ...asks(['elicitation'], form('name'), { answered: ({ content }) => text(content.name) }),
  },
  'missing-input-is-an-error': {
    rule: 'mrtr/missing-input',
    ...asks(['elicitation'], form('name'), {
      unanswered() {
        throw invalidParams('the answer is missing');
      },
    }),
  },
  'url-for-a-form-client': {
    rule: 'elicitation/mode',
    ...asks(['elicitation'], link('https://example.com/')),
  },
  'form-asks-for-a-password': {
    rule: 'elicitation/secrets',
    ...asks(['elicitation'], form('db_password')),
  },
  'legacy-form-asks-for-a-key': {
    rule: 'elicitation/secrets',
    message(message, next, { server: { state } }) {
      if (message?.id === 'question' && !message.method) state.hear?.();
      return next();
    },
    catalogue: withTool(async ({ session, send, server: { state } }) => {
      if (!session.capabilities.elicitation)
        return { ...text('this needs elicitation'), isError: true };
      const heard = new Promise((done) => (state.hear = done));
      send({
        jsonrpc: '2.0',
        id: 'question',
        method: 'elicitation/create',
        params: form('apiKey'),
      });
      await heard;
    }),
  },
  'url-without-https': {
    rule: 'elicitation/urls',
    ...asks(['elicitation', 'url'], link('http://example.com/')),
  },
  'sampling-with-undeclared-tools': {
    rule: 'sampling/features',
    ...asks(['sampling'], sample({ toolChoice: { mode: 'auto' } })),
  },
  'tool-use-without-result': {
    rule: 'sampling/tool-results',
    ...asks(
      ['sampling'],
      sample({
        messages: [
          { role: 'assistant', content: { type: 'tool_use', id: 'a', name: 'b', input: {} } },
        ],
      }),
    ),
  },
};
