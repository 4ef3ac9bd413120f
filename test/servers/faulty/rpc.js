export const MODERN = '2026-07-28';
export const REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', MODERN];
export const LEVELS = 'debug info notice warning error critical alert emergency'.split(' ');

export const metaKey = (name) => `io.modelcontextprotocol/${name}`;
export const metaOf = (message, name) => message?.params?._meta?.[metaKey(name)];

export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const isId = (id) => typeof id === 'string' || Number.isInteger(id);

export class RpcError extends Error {
  constructor(code, message, data) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

export const invalidParams = (message) => new RpcError(-32602, message);

export const success = (id, result) => ({ jsonrpc: '2.0', id, result });
export const failure = (id, code, message, data) => ({
  jsonrpc: '2.0',
  id,
  error: { code, message, data },
});

export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
