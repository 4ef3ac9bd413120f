# The server offers the first three tools only to a client that can answer, which `answer` declares.
case: uses the model's reply
call: trigger-sampling-request
with: { prompt: name a colour }
answer: { sampling: ochre }
expect:
  asked:
    - method: sampling/createMessage
      params: { messages: [{ content: { text: !!contains name a colour } }] }
  text: !!contains ochre
---
case: uses what the user filled in, and accepts a no
steps:
  - call: trigger-elicitation-request
    answer: { elicitation: { content: { name: Ada } } }
    expect: { text: !!contains 'Name: Ada' }
  - call: trigger-elicitation-request
    answer: { elicitation: decline }
    expect: { text: !!contains declined }
---
case: knows the client's roots
call: get-roots-list
answer: { roots: [{ uri: 'file:///projects/hive', name: Hive }] }
expect: { text: !!re 'Hive\s+URI: file:///projects/hive' }
---
case: reports each step of a long operation
call: trigger-long-running-operation
with: { duration: 0.02, steps: 2 }
expect:
  notifications: !!contains
    - { method: notifications/progress, params: { progress: 1, total: 2 } }
    - { method: notifications/progress, params: { progress: 2, total: 2 } }
  text: !!contains completed
