# assay.yaml allows this server two sessions, each idle for two seconds at most.
case: a session too many evicts the one that was used longest ago
tags: [eviction]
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
          clientInfo: { name: first, version: 1.0.0 }
    save: { first: headers.mcp-session-id }
  - http:
      headers: { Authorization: 'Bearer ${token}' }
      body:
        jsonrpc: '2.0'
        id: 1
        method: initialize
        params:
          protocolVersion: '2025-11-25'
          capabilities: {}
          clientInfo: { name: second, version: 1.0.0 }
    save: { second: headers.mcp-session-id }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${first}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 200 }
  - http:
      headers: { Authorization: 'Bearer ${token}' }
      body:
        jsonrpc: '2.0'
        id: 1
        method: initialize
        params:
          protocolVersion: '2025-11-25'
          capabilities: {}
          clientInfo: { name: third, version: 1.0.0 }
    save: { third: headers.mcp-session-id }
  - wait: { stderr: 'the session of "second" was evicted' }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${second}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 404 }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${first}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 200 }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${third}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 200 }
---
case: an idle session expires, and using one puts that off
tags: [expiry]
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
          clientInfo: { name: busy, version: 1.0.0 }
    save: { busy: headers.mcp-session-id }
  - http:
      headers: { Authorization: 'Bearer ${token}' }
      body:
        jsonrpc: '2.0'
        id: 1
        method: initialize
        params:
          protocolVersion: '2025-11-25'
          capabilities: {}
          clientInfo: { name: idle, version: 1.0.0 }
    save: { idle: headers.mcp-session-id }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${busy}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 200 }
  # busy is the older session, so only the ping can have made it expire second.
  - wait: { stderr: !!re '(?s)"idle" expired.*"busy" expired' }
  - http:
      headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${idle}' }
      body: { jsonrpc: '2.0', id: 1, method: ping }
    expect: { status: 404 }
