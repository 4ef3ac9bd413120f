case: runs as a user who is not root
exec: [id, -u]
expect: { json: 1000 }
---
case: an orphan that has ended does not stay as a zombie
steps:
  - exec: [sh, -c, 'node --eval 0 & echo $!']
    save: { pid: json }
  - file: /proc/${pid}/stat
    expect: { exists: false }
    retry: { for: 20s }
---
case: ships its schemas and licences, and no code cache
steps:
  - file: /opt/mcp-assay/schemas/story.schema.json
  - file: /opt/mcp-assay/dist/THIRD-PARTY-LICENSES.txt
  - file: /opt/mcp-assay/dist/.code-cache
    expect: { exists: false }
