import { FEATURES, LEGACY_FEATURES } from './features.js';
import { LEVELS, MODERN, RpcError, invalidParams, isObject, metaKey, metaOf } from './rpc.js';

const CACHEABLE = /\/(list|read|discover)$/;
const CAPABILITIES = {
  tools: 'tools',
  resources: 'resources',
  prompts: 'prompts',
  completion: 'completions',
  logging: 'logging',
};

const LEGACY_METHODS = {
  ...FEATURES,
  ...LEGACY_FEATURES,
  ping: () => ({}),
  initialize({ protocolVersion, capabilities, clientInfo }, { server, session }) {
    if (typeof protocolVersion !== 'string' || !isObject(capabilities) || !isObject(clientInfo))
      throw invalidParams('initialize needs protocolVersion, capabilities and clientInfo');
    const { revisions } = server.options;
    const spoken = revisions.filter((each) => each < MODERN);
    if (spoken.length === 0) throw unsupported(revisions, protocolVersion);
    if (session.revision) throw new RpcError(-32600, 'already initialized');
    session.revision = spoken.includes(protocolVersion) ? protocolVersion : spoken.at(-1);
    session.capabilities = capabilities;
    const { serverInfo, capabilities: offered } = server.catalogue;
    return { protocolVersion: session.revision, capabilities: offered, serverInfo };
  },
};

const MODERN_METHODS = {
  ...FEATURES,
  'server/discover': (_, { server }) => ({
    supportedVersions: server.options.revisions,
    capabilities: server.catalogue.capabilities,
  }),
  'subscriptions/listen'({ notifications: wanted }, context, { id }) {
    if (!isObject(wanted)) throw invalidParams('notifications must be an object');
    const { capabilities } = context.server.catalogue;
    const isOffered = ([name]) =>
      name === 'resourceSubscriptions'
        ? capabilities.resources?.subscribe
        : capabilities[name.replace(/ListChanged$/, '')]?.listChanged;
    context.notify('notifications/subscriptions/acknowledged', {
      _meta: { [metaKey('subscriptionId')]: id },
      notifications: Object.fromEntries(Object.entries(wanted).filter(isOffered)),
    });
    // Nothing ever changes here, so the subscription stays silent until the client ends it.
    return new Promise(() => {});
  },
};

const unsupported = (supported, requested) =>
  new RpcError(-32022, 'unsupported protocol version', { supported, requested });

function checkMeta(request, server) {
  const version = metaOf(request, 'protocolVersion');
  const isWhole = typeof version === 'string' && isObject(metaOf(request, 'clientCapabilities'));
  if (!isWhole && server.guards('meta')) throw invalidParams('_meta lacks a required field');
  if (isWhole && version !== MODERN && server.guards('version'))
    throw unsupported(server.options.revisions, version);
  const level = metaOf(request, 'logLevel');
  if (level !== undefined && !LEVELS.includes(level) && server.guards('log-level'))
    throw invalidParams('unknown level');
}

/** The result of a well-formed request, in the era that it belongs to. */
export async function resultOf(request, context) {
  const { server, session, modern } = context;
  const { method, params = {} } = request;
  if (modern) checkMeta(request, server);
  const methods = modern ? MODERN_METHODS : LEGACY_METHODS;
  const capability = CAPABILITIES[method.split('/')[0]];
  const isDeclared =
    !capability || server.catalogue.capabilities[capability] || !server.guards('capability');
  if (!Object.hasOwn(methods, method) || !isDeclared)
    throw new RpcError(-32601, 'method not found');
  if (
    !modern &&
    !session.revision &&
    !['initialize', 'ping'].includes(method) &&
    server.guards('initialized')
  )
    throw new RpcError(-32600, 'initialize comes first');

  const result = await methods[method](params, context, request);
  if (!modern) return result;
  return {
    resultType: 'complete',
    ...(CACHEABLE.test(method) && { ttlMs: 0, cacheScope: 'private' }),
    ...result,
    _meta: { [metaKey('serverInfo')]: server.catalogue.serverInfo, ...result._meta },
  };
}
