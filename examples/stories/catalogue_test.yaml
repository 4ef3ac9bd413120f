# In the step form the runner supplies ids, the handshake and whatever else the revision needs.
case: offers its tools
list: tools
expect: { names: !!contains [add, create_note, list_notes] }
---
case: offers notes as resources
list: templates
expect: { items: [{ name: note, uriTemplate: 'note://{id}' }] }
---
case: says where notes are kept
read: notes://about
expect: { text: Notes are kept in memory. }
---
case: fills the topic into its prompt
prompt: summarize
with: { topic: cooking }
expect: { text: Summarize my notes on cooking. }
