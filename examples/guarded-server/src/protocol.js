export const REVISION = '2025-11-25';

export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Whether this is one JSON-RPC request, notification or response. A batch is not. */
export function isMessage(message) {
  if (!isObject(message) || message.jsonrpc !== '2.0') return false;
  const { id, method } = message;
  if (id !== undefined && typeof id !== 'string' && !Number.isInteger(id)) return false;
  return method === undefined
    ? 'result' in message || 'error' in message
    : typeof method === 'string';
}

const invalidParams = (message) => ({ error: { code: -32602, message } });

/** Gives the function that answers a request with `{ result }` or `{ error }`. */
export function answerWith({ catalogue, call }) {
  const methods = {
    initialize({ protocolVersion, capabilities, clientInfo }) {
      if (typeof protocolVersion !== 'string' || !isObject(capabilities) || !isObject(clientInfo)) {
        return invalidParams('protocolVersion, capabilities and clientInfo are required');
      }
      const serverInfo = { name: 'guarded', version: '1.0.0' };
      return { result: { protocolVersion: REVISION, capabilities: { tools: {} }, serverInfo } };
    },
    ping: () => ({ result: {} }),
    'tools/list': ({ cursor }) =>
      cursor === undefined ? { result: { tools: catalogue } } : invalidParams('Invalid cursor'),
    'tools/call': async (params, context) =>
      typeof params.name === 'string' && (!('arguments' in params) || isObject(params.arguments))
        ? { result: await call(params, context) }
        : invalidParams('name must be a string, and arguments an object'),
  };

  return ({ method, params = {} }, context) => {
    if (!Object.hasOwn(methods, method)) {
      return { error: { code: -32601, message: 'Method not found' } };
    }
    if (!isObject(params)) return invalidParams('params must be an object');
    return methods[method](params, context);
  };
}
