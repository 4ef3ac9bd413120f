case: announces a saved prompt, and then offers it
steps:
  - call: save_prompt
    with: { name: tidy, text: Merge my notes that say the same. }
  - wait: { notification: notifications/prompts/list_changed }
  - { list: prompts, expect: { names: !!unordered [summarize, tidy] } }
  - { prompt: tidy, expect: { text: Merge my notes that say the same. } }
