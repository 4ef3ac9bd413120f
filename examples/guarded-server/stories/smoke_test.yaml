# The whole flow once, in bare HTTP requests, and then the three commonest mistakes.
case: a client connects, lists the tools and reads a file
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
    expect: { status: 200, json: { result: { protocolVersion: '2025-11-25' } } }
    save: { session: headers.mcp-session-id }
  - http:
      headers: &session
        Authorization: 'Bearer ${token}'
        Mcp-Session-Id: '${session}'
        MCP-Protocol-Version: '2025-11-25'
      body: { jsonrpc: '2.0', method: notifications/initialized }
    expect: { status: 202 }
  - http:
      headers: *session
      body: { jsonrpc: '2.0', id: 2, method: tools/list }
    expect: { json: { result: { tools: !!contains [{ name: read }] } } }
  - http:
      headers: *session
      body:
        jsonrpc: '2.0'
        id: 3
        method: tools/call
        params: { name: read, arguments: { file: payload.txt } }
    expect:
      json: { result: { content: [{ text: !!contains The heron stands in the shallows. }] } }
---
case: an unknown tool is a tool error
call: no_such_tool
expect: { isError: true }
---
case: a request without the token is refused
http:
  headers: { Mcp-Session-Id: '${sessionId}' }
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 401 }
---
case: an unknown method is not found
request: no/such
expect: { error: { code: -32601 } }
