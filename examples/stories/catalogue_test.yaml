case: offers notes as resources
in: { jsonrpc: '2.0', id: 1, method: resources/templates/list }
out: { id: 1, result: { resourceTemplates: [{ name: note, uriTemplate: 'note://{id}' }] } }
---
case: says where notes are kept
in: { jsonrpc: '2.0', id: 2, method: resources/read, params: { uri: 'notes://about' } }
out: { id: 2, result: { contents: [{ text: Notes are kept in memory. }] } }
---
case: fills the topic into its prompt
in:
  jsonrpc: '2.0'
  id: 3
  method: prompts/get
  params: { name: summarize, arguments: { topic: cooking } }
out:
  id: 3
  result:
    messages: [{ role: user, content: { text: Summarize my notes on cooking. } }]
