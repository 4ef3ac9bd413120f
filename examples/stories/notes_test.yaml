# Any key that starts with `in` or `out` counts, in the order written.
case: a saved note is listed and can be read back
in_create:
  jsonrpc: '2.0'
  id: 1
  method: tools/call
  params: { name: create_note, arguments: { title: Groceries, body: 'Crème fraîche, 豆腐' } }
out_create:
  id: 1
  result: { structuredContent: { id: '1' } }

in_list: { jsonrpc: '2.0', id: 2, method: tools/call, params: { name: list_notes, arguments: {} } }
out_list:
  id: 2
  result: { structuredContent: { notes: [{ id: '1', title: Groceries }] } }

in_read: { jsonrpc: '2.0', id: 3, method: resources/read, params: { uri: 'note://1' } }
out_read:
  id: 3
  result:
    contents:
      - mimeType: application/json
        text: !!ere '"body":/ ?/"Crème fraîche, 豆腐"'
---
case: a note that does not exist is an error
in: { jsonrpc: '2.0', id: 4, method: resources/read, params: { uri: 'note://404' } }
out: { id: 4, error: { message: !!re '(?i)not found' } }
