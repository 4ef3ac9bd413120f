case: read is listed
tags: [exposure]
list: tools
expect: { names: !!contains [read] }
---
case: a denied tool is not listed
tags: [exposure]
list: tools
expect: { names: !!not [!!contains [touch]] }
---
case: a denied tool cannot be called
tags: [exposure]
steps:
  - call: touch
    with: { file: proof }
    expect: { isError: true, text: !!contains not exposed }
  - file: ${sandbox}/.guarded/workspace/proof
    expect: { exists: false }
---
case: a tool cannot be called by an alias
tags: [exposure]
call: xd://read
with: { file: payload.txt }
expect: { isError: true, text: !!contains not exposed }
