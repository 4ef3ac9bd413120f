# The classic form: `in` is sent as written, and `out` is a subset of the reply.
case: adds two numbers
in:
  jsonrpc: '2.0'
  id: 1
  method: tools/call
  params: { name: add, arguments: { a: 2, b: 3 } }
out:
  id: 1
  result: { structuredContent: { total: 5 } }
---
case: refuses to add a word
in:
  jsonrpc: '2.0'
  id: 2
  method: tools/call
  params: { name: add, arguments: { a: two, b: 3 } }
out:
  id: 2
  result:
    isError: true
    content: [{ type: text, text: !!re '(?i)number' }]
