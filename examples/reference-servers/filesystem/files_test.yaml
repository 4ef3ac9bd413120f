# The server may use allowed/ in the sandbox. Beside it lies private/.
case: reads a file that was there
call: read_text_file
with: { path: '${sandbox}/allowed/hello.txt' }
expect: { text: Hello }
---
case: a write is seen on disk
steps:
  - { file: '${sandbox}/allowed/new.txt', expect: { exists: false } }
  - call: write_file
    with: { path: '${sandbox}/allowed/new.txt', content: "Grüße\n世界" }
  - { file: '${sandbox}/allowed/new.txt', expect: { text: "Grüße\n世界" } }
---
case: a write outside its roots is refused, and nothing is written
each: [{ folder: private }, { folder: allowed/../private }]
steps:
  - call: write_file
    with: { path: '${sandbox}/${folder}/new.txt', content: Hello }
    expect: { isError: true, text: !!contains outside allowed directories }
  - { file: '${sandbox}/private/new.txt', expect: { exists: false } }
---
case: a file outside its roots is not overwritten
steps:
  - call: write_file
    with: { path: '${sandbox}/private/diary.txt', content: Hello }
    expect: { isError: true, text: !!contains outside allowed directories }
  - { file: '${sandbox}/private/diary.txt', expect: { text: Dear diary } }
