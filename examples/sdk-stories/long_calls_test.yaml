case: reports progress while it counts
call: count
with: { to: 2 }
expect:
  notifications:
    - { method: notifications/progress, params: { progress: 1, total: 2 } }
    - { method: notifications/progress, params: { progress: 2, total: 2 } }
  json: { counted: 2 }
---
# A step that times out cancels its request, in the way of its revision and transport.
case: stops working when the call is cancelled, and goes on serving
steps:
  - { call: sleep, with: { seconds: 60 }, timeout: 500ms, expect: { timedOut: true } }
  - wait: { stderr: sleep was cancelled }
  - { call: add, with: { a: 1, b: 1 }, expect: { json: { total: 2 } } }
