- id: harness-sync
  name: harness sync
  description: Make the indexes under Agent/ match what is staged
  entry: harness sync --staged
  language: rust
  always_run: true
  pass_filenames: false
- id: harness-lint
  name: harness lint
  description: Check that the harness boots and that its skills are sound
  entry: harness lint
  language: rust
  files: ^(Agent/|Quest\.md$)
  pass_filenames: false
