case: initialize agrees on 2025-11-25
tags: [version]
http:
  headers: { Authorization: 'Bearer ${token}' }
  body:
    jsonrpc: '2.0'
    id: 1
    method: initialize
    params:
      protocolVersion: '2025-11-25'
      capabilities: {}
      clientInfo: { name: stories, version: 1.0.0 }
expect: { json: { result: { protocolVersion: '2025-11-25' } } }
---
case: initialize issues a session id
tags: [version]
http:
  headers: { Authorization: 'Bearer ${token}' }
  body:
    jsonrpc: '2.0'
    id: 1
    method: initialize
    params:
      protocolVersion: '2025-11-25'
      capabilities: {}
      clientInfo: { name: stories, version: 1.0.0 }
expect: { headers: { mcp-session-id: !!re '^[!-~]{16,}$' } }
---
case: an unknown version is answered with the server's own
tags: [version]
http:
  headers: { Authorization: 'Bearer ${token}' }
  body:
    jsonrpc: '2.0'
    id: 1
    method: initialize
    params:
      protocolVersion: '1999-01-01'
      capabilities: {}
      clientInfo: { name: stories, version: 1.0.0 }
expect: { json: { result: { protocolVersion: '2025-11-25' } } }
