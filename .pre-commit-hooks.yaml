- id: harness-sync
  name: harness sync
  description: Fail on stale indexes under Agent/, and mend them without staging anything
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
