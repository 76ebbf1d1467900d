# `dist generate` copies these steps into workflows/release.yml, before the build of each archive.
- name: Write the manual pages
  run: cargo run --locked -- man target/man
# dist sets RUSTFLAGS, which hides the same flag in .cargo/config.toml.
- name: Link at a fixed address
  if: runner.os == 'Linux'
  run: echo 'RUSTFLAGS=-C relocation-model=static' >> "$GITHUB_ENV"
