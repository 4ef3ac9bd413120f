# assay.yaml seeds a config that has a deny list and no token.
case: a missing token is generated from 32 bytes, and kept
tags: [token]
steps:
  - file: ${sandbox}/.guarded/config.json
    expect: { json: { token: !!re '^[A-Za-z0-9_-]{43}$', deny: [touch] } }
    save: { generated: json.token }
  - restart: true
  - http:
      headers: { Authorization: 'Bearer ${generated}' }
      body:
        jsonrpc: '2.0'
        id: 1
        method: initialize
        params:
          protocolVersion: '2025-11-25'
          capabilities: {}
          clientInfo: { name: stories, version: 1.0.0 }
    expect: { status: 200 }
---
case: only its owner can read the config
tags: [token]
file: ${sandbox}/.guarded/config.json
expect: { mode: '0600' }
