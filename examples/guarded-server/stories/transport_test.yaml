case: a request from a foreign web page is refused, even with the token
http:
  headers:
    Authorization: Bearer ${token}
    Mcp-Session-Id: ${sessionId}
    Origin: https://elsewhere.example
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 403 }
---
case: a version header that was not agreed is refused
http:
  headers:
    Authorization: Bearer ${token}
    Mcp-Session-Id: ${sessionId}
    MCP-Protocol-Version: '1999-01-01'
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 400 }
---
case: cancelling a call withdraws its question
steps:
  - { call: touch, with: { file: proof }, timeout: 300ms, expect: { timedOut: true } }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect: { lines: !!contains [{ tool: touch, phase: done, isError: true }] }
    retry: { for: 5s }
  - { file: '${sandbox}/.guarded/workspace/proof', expect: { exists: false } }
