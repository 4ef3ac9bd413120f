# ${sessionId} is the session that the runner has opened for itself.
case: a notification in a session is accepted
tags: [session-required]
http:
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: '${sessionId}' }
  body: { jsonrpc: '2.0', method: notifications/initialized }
expect: { status: 202, text: '' }
---
case: a notification without a session is refused
tags: [session-required]
http:
  headers: { Authorization: 'Bearer ${token}' }
  body: { jsonrpc: '2.0', method: notifications/initialized }
expect: { status: 400 }
---
case: a request without a session is refused
tags: [session-required]
http:
  headers: { Authorization: 'Bearer ${token}' }
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 400 }
---
case: a made-up session is not found
tags: [session-required]
http:
  headers: { Authorization: 'Bearer ${token}', Mcp-Session-Id: made-up }
  body: { jsonrpc: '2.0', id: 1, method: ping }
expect: { status: 404 }
