# 2026-07-28 has no handshake: every request says who is asking, and in which revision.
case: says what it offers
in:
  jsonrpc: '2.0'
  id: 1
  method: server/discover
  params:
    _meta:
      io.modelcontextprotocol/protocolVersion: '2026-07-28'
      io.modelcontextprotocol/clientCapabilities: {}
out: { id: 1, result: { resultType: complete, capabilities: { tools: {} } } }
---
case: reports progress while it counts
in:
  jsonrpc: '2.0'
  id: 2
  method: tools/call
  params:
    name: count
    arguments: { to: 2 }
    _meta:
      io.modelcontextprotocol/protocolVersion: '2026-07-28'
      io.modelcontextprotocol/clientCapabilities: {}
      progressToken: counting
out_first: { method: notifications/progress, params: { progressToken: counting, progress: 1 } }
out_second: { method: notifications/progress, params: { progressToken: counting, progress: 2 } }
out: { id: 2, result: { resultType: complete, structuredContent: { counted: 2 } } }
---
case: asks before it deletes a note
in:
  jsonrpc: '2.0'
  id: 3
  method: tools/call
  params:
    name: delete_note
    arguments: { id: '1' }
    _meta:
      io.modelcontextprotocol/protocolVersion: '2026-07-28'
      io.modelcontextprotocol/clientCapabilities: { elicitation: { form: {} } }
out: { id: 3, result: { resultType: input_required, inputRequests: {} } }
