case: a request without a token is challenged
tags: [auth]
http:
  headers: { Mcp-Session-Id: '${sessionId}' }
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 401, headers: { www-authenticate: !!re ^Bearer } }
---
case: a wrong token is refused
tags: [auth]
http:
  headers: { Authorization: Bearer not-the-real-token, Mcp-Session-Id: '${sessionId}' }
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 401 }
---
case: a DELETE without a token is refused
tags: [auth]
http:
  method: DELETE
  headers: { Mcp-Session-Id: '${sessionId}' }
expect: { status: 401 }
---
case: a session outlives a DELETE without a token
tags: [auth]
steps:
  - http:
      headers: { Authorization: 'Bearer ${token}' }
      body:
        jsonrpc: '2.0'
        id: 1
        method: initialize
        params:
          protocolVersion: '2025-11-25'
          capabilities: {}
          clientInfo: { name: stories, version: 1.0.0 }
    save: { session: headers.mcp-session-id }
  - http:
      method: DELETE
      headers: { Mcp-Session-Id: '${session}' }
    expect: { status: !!type number } # the case above judges the status
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${session}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 200, json: { result: {} } }
