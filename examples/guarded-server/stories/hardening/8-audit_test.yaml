# Each case makes its own call, so that it can also run alone.
case: a call is recorded when it starts and when it is done
tags: [audit]
steps:
  - call: read
    with: { file: payload.txt }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect:
      lines: !!contains [{ tool: read, phase: start }, { tool: read, phase: done }]
---
case: a denied call is recorded too
tags: [audit]
steps:
  - call: touch
    with: { file: proof }
    expect: { isError: true }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect: { lines: !!contains [{ tool: touch, phase: start }] }
---
case: every done follows a start with the same id
tags: [audit]
steps:
  - call: read
    with: { file: payload.txt }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect:
      lines: !!paired { by: id, first: { phase: start }, then: { phase: done } }
---
case: records name the session that made the call
tags: [audit]
steps:
  - call: read
    with: { file: payload.txt }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect: { lines: !!every [{ sid: !!type string }] }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect: { lines: !!contains [{ tool: read, sid: '${sessionId}' }] }
---
case: only its owner can read the audit log
tags: [audit]
steps:
  - call: read
    with: { file: payload.txt }
  - file: ${sandbox}/.guarded/audit.jsonl
    expect: { mode: '0600' }
