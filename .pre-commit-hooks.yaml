# pre-commit installs the wheel of this version, or compiles this commit where there is Rust: see pyproject.toml.
- id: harness-sync
  name: harness sync
  description: Fail on stale indexes under Agent/, and mend them without staging anything
  entry: harness sync --staged
  language: python
  always_run: true
  pass_filenames: false
- id: harness-lint
  name: harness lint
  description: Check that the harness boots and that its skills are sound
  entry: harness lint
  language: python
  files: ^(Agent/|Quest\.md$)
  pass_filenames: false
