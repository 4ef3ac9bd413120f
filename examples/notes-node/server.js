// An MCP server over stdio with no dependencies: one JSON-RPC message a line, in and out.
import { createInterface } from 'node:readline';
import { INVALID_PARAMS, methods, RpcError } from './notes.js';

function answer(line) {
  let message;
  try {
    message = JSON.parse(line);
  } catch {
    return { id: null, error: { code: -32700, message: 'Parse error' } };
  }
  if (message?.jsonrpc !== '2.0' || typeof message.method !== 'string') {
    return { id: message?.id ?? null, error: { code: -32600, message: 'Invalid request' } };
  }

  const { id, method, params = {} } = message;
  if (id === undefined) return undefined;
  if (typeof id !== 'string' && !Number.isInteger(id)) {
    return { id: null, error: { code: -32600, message: 'Invalid id' } };
  }
  try {
    if (!Object.hasOwn(methods, method)) throw new RpcError(-32601, 'Method not found');
    if (typeof params !== 'object' || !params) throw new RpcError(INVALID_PARAMS, 'Invalid params');
    return { id, result: methods[method](params) };
  } catch (error) {
    return { id, error: { code: error.code ?? -32603, message: error.message } };
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = line.trim() && answer(line);
  if (reply) console.log(JSON.stringify({ jsonrpc: '2.0', ...reply }));
}
