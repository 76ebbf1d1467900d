name: Test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Use the minimum Rust version
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile default
          rustup override set "$version"
      - run: bash .ci/run
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        # On Windows this is Git's, which puts the `sh` that the tests need on PATH.
        shell: bash
    steps:
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: cargo test --locked --no-fail-fast
  wine:
    runs-on: ubuntu-latest
    # tests/wine/set-up builds git from Debian's source.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v6
      - run: |
          apt-get update
          apt-get install --yes --no-install-recommends wine wine64 gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev make
      - run: rustup target add x86_64-pc-windows-gnu
      - run: tests/wine/run
  dependencies:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: cargo install --locked cargo-deny
      - run: cargo deny check
