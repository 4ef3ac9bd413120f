# `answer` serves a legacy server's own request and a modern server's input_required alike.
case: a note is deleted once the user confirms
steps:
  - { call: create_note, with: { title: Old }, save: { id: json.id } }
  - call: delete_note
    with: { id: '${id}' }
    answer: { elicitation: { content: { confirm: true } } }
    expect:
      asked: [{ method: elicitation/create, params: { message: 'Delete note ${id}?' } }]
      json: { deleted: true }
  - { read: 'note://${id}', expect: { error: { message: !!re '(?i)not found' } } }
---
case: a note stays when the user declines
steps:
  - { call: create_note, with: { title: Dear }, save: { id: json.id } }
  - call: delete_note
    with: { id: '${id}' }
    answer: { elicitation: decline }
    expect: { json: { deleted: false } }
  - { read: 'note://${id}', expect: { json: { title: Dear } } }
