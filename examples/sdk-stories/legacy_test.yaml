# This story opens the connection itself, to declare that it can answer questions.
case: opens a 2025-11-25 session
in:
  jsonrpc: '2.0'
  id: 1
  method: initialize
  params:
    protocolVersion: '2025-11-25'
    capabilities: { elicitation: { form: {} } }
    clientInfo: { name: stories, version: 1.0.0 }
out: { id: 1, result: { protocolVersion: '2025-11-25', serverInfo: { name: notes } } }
in_ready: { jsonrpc: '2.0', method: notifications/initialized }
---
case: reports progress while it counts
in:
  jsonrpc: '2.0'
  id: 2
  method: tools/call
  params: { name: count, arguments: { to: 2 }, _meta: { progressToken: counting } }
out_first: { method: notifications/progress, params: { progressToken: counting, progress: 1 } }
out_second: { method: notifications/progress, params: { progressToken: counting, progress: 2 } }
out: { id: 2, result: { structuredContent: { counted: 2 } } }
