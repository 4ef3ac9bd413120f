case: what it was told outlives a restart
steps:
  - { call: read_graph, expect: { json: { entities: [] } } }
  - call: create_entities
    with:
      entities: [&ada { name: Ada, entityType: person, observations: [keeps bees] }]
  - restart: true
  - { call: read_graph, expect: { json: { entities: [*ada] } } }
  - { file: '${sandbox}/memory.jsonl', expect: { lines: [*ada] } }
