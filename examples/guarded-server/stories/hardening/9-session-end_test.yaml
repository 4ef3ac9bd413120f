case: a DELETE with the token is accepted
tags: [session-end]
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
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${session}' }
    expect: { status: 204 }
---
case: a deleted session is not found
tags: [session-end]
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
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${session}' }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${session}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 404 }
