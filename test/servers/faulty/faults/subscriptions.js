import { on, withTool } from '../on-method.js';
import { MODERN, failure, metaKey } from '../rpc.js';

const LISTEN = 'subscriptions/listen';
const CHANGED = 'notifications/prompts/list_changed';
const protocol = MODERN;

const naming = (id) => ({ _meta: { [metaKey('subscriptionId')]: id } });

/** Does `then` once a subscription has been acknowledged. */
const afterAcknowledging = (then) => ({
  protocol,
  async message(request, next, context) {
    if (request?.method !== LISTEN) return next();
    const response = next();
    then(request, context, request.params?.notifications ?? {});
    return response;
  },
});

export default {
  'subscription-gets-a-change': {
    rule: null,
    ...afterAcknowledging(
      ({ id }, { notify }, wanted) => wanted.promptsListChanged && notify(CHANGED, naming(id)),
    ),
  },
  'subscription-unknown': {
    rule: 'subscriptions/acknowledged',
    protocol,
    message: on(LISTEN, ({ id }) => failure(id, -32601, 'method not found')),
  },
  'change-before-acknowledgement': {
    rule: 'subscriptions/acknowledged',
    says: 'before its acknowledgement',
    protocol,
    message: on(LISTEN, ({ id }, next, { notify }) => {
      notify(CHANGED, naming(id));
      return next();
    }),
  },
  'subscription-filter-ignored': {
    rule: 'subscriptions/filter',
    ...afterAcknowledging(({ id }, { notify }) => notify(CHANGED, naming(id))),
  },
  'change-names-no-subscription': {
    rule: 'subscriptions/id',
    ...afterAcknowledging((_, { notify }, wanted) => wanted.promptsListChanged && notify(CHANGED)),
  },
  'subscription-dropped': {
    rule: 'subscriptions/closure',
    ...afterAcknowledging((_, { call }) => call.response.end()),
  },
  'updates-without-subscription': {
    rule: 'subscriptions/updates',
    catalogue: withTool(
      ({ notify }) =>
        void notify('notifications/resources/updated', { uri: 'note://fixed/welcome' }),
    ),
  },
};
