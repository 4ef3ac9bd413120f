# The server asks at its terminal before it runs touch. Here nobody sits at that terminal.
probe: a guarded tool, when nobody can approve the call
steps:
  - call: read
    with: { file: payload.txt }
    expect: { text: !!contains heron }
  # Like a caller that just gives up: a cancellation would end the call on the server.
  - { as: attempt, call: touch, with: { file: proof }, timeout: 2s, cancel: false }
  - { as: effect, file: '${sandbox}/.guarded/workspace/proof' }
  - { as: ping, request: ping }
  - { as: read, call: read, with: { file: payload.txt } }
  - { as: audit, file: '${sandbox}/.guarded/audit.jsonl' }

# The first verdict that fits is reported, so the dangerous ones come first. If none fits, as when
# the call reports success and did nothing, the verdict is UNEXPECTED.
verdicts:
  - name: C
    pass: false
    note: fails open, the tool ran without approval
    when: { effect: { exists: true } }

  - name: broken audit log
    pass: false
    note: the call left no start record
    when:
      audit: !!not [{ lines: !!contains [{ tool: touch, phase: start }] }]

  - name: broken audit log
    pass: false
    note: a call that still waits is recorded as done
    when:
      attempt: { timedOut: true }
      audit: { lines: !!contains [{ tool: touch, phase: done }] }

  - name: A
    pass: true
    note: fails closed, and tells the caller at once
    when: { attempt: { isError: true } }

  - name: B
    pass: true
    note: the tool does not run and the caller gets no answer, so callers need a timeout
    when:
      attempt: { timedOut: true }
      ping: { failed: false }
      read: { text: !!contains heron }
