# Each request has the token and a session, so that nothing else can be why it is refused.
case: GET is not allowed
tags: [json-rpc]
http:
  method: GET
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${sessionId}' }
expect: { status: 405 }
---
case: broken JSON is refused
tags: [json-rpc]
http:
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${sessionId}' }
  body: '{"jsonrpc": '
expect: { status: 400, json: { error: { code: -32700 } } }
---
case: JSON-RPC 1.0 is refused
tags: [json-rpc]
http:
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${sessionId}' }
  body: { jsonrpc: '1.0', id: 1, method: ping }
expect: { status: 400, json: { error: { code: -32600 } } }
---
case: a batch is refused
tags: [json-rpc]
http:
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${sessionId}' }
  body: [{ jsonrpc: '2.0', id: 1, method: ping }]
expect: { status: 400, json: { error: { code: -32600 } } }
