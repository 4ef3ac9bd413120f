# Raw messages, with a handshake of their own. They pass over all three of the transports.
case: opens a session that can answer sampling requests
in:
  jsonrpc: '2.0'
  id: 1
  method: initialize
  params:
    protocolVersion: '2025-11-25'
    capabilities: { sampling: {} }
    clientInfo: { name: stories, version: 1.0.0 }
out: { id: 1, result: { protocolVersion: '2025-11-25', serverInfo: { name: !!re everything } } }
in_ready: { jsonrpc: '2.0', method: notifications/initialized }
---
case: echoes text in any script
in:
  jsonrpc: '2.0'
  id: 2
  method: tools/call
  params: { name: echo, arguments: { message: "Grüße\n世界 🌍" } }
out: { id: 2, result: { content: [{ type: text, text: "Echo: Grüße\n世界 🌍" }] } }
---
case: gives the weather as structured content
in:
  jsonrpc: '2.0'
  id: 3
  method: tools/call
  params: { name: get-structured-content, arguments: { location: Chicago } }
out: { id: 3, result: { structuredContent: { temperature: 36, humidity: 82 } } }
---
case: reads a resource from a template
in:
  jsonrpc: '2.0'
  id: 4
  method: resources/read
  params: { uri: 'demo://resource/dynamic/text/7' }
out: { id: 4, result: { contents: [{ text: !!ere 'Resource 7: /.+/' }] } }
---
case: fills an argument into a prompt
in:
  jsonrpc: '2.0'
  id: 5
  method: prompts/get
  params: { name: args-prompt, arguments: { city: Oslo } }
out: { id: 5, result: { messages: [{ role: user, content: { text: !!re 'Oslo\?$' } }] } }
---
case: refuses an unknown method
in: { jsonrpc: '2.0', id: 6, method: no/such }
out: { id: 6, error: { code: -32601 } }
---
case: reports progress before the result
in:
  jsonrpc: '2.0'
  id: 7
  method: tools/call
  params:
    name: trigger-long-running-operation
    arguments: { duration: 0.02, steps: 2 }
    _meta: { progressToken: slow }
out_first: { method: notifications/progress, params: { progressToken: slow, progress: 1 } }
out_second: { method: notifications/progress, params: { progressToken: slow, progress: 2 } }
out: { id: 7, result: { content: [{ text: !!re completed }] } }
---
case: asks the client for a completion and uses the answer
in:
  jsonrpc: '2.0'
  id: 8
  method: tools/call
  params: { name: trigger-sampling-request, arguments: { prompt: name a colour } }
out_question: { id: 0, method: sampling/createMessage, params: { maxTokens: 100 } }
in_answer:
  jsonrpc: '2.0'
  id: 0
  result: { role: assistant, model: scripted, content: { type: text, text: ochre } }
out: { id: 8, result: { content: [{ text: !!re ochre }] } }
---
# Over Streamable HTTP this message belongs to no request, so it comes on the GET stream.
case: logs once logging is switched on
in:
  jsonrpc: '2.0'
  id: 9
  method: tools/call
  params: { name: toggle-simulated-logging, arguments: {} }
out: { id: 9, result: { content: [{ text: !!re ^Started }] } }
out_log: { method: notifications/message, params: { data: !!re message } }
