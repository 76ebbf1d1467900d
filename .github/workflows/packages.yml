# Builds and tries the wheels and the npm packages. release.yml calls it, and attaches them to the release.
name: Packages
on:
  workflow_call:
    inputs:
      plan:
        description: What dist is about to release
        required: true
        type: string
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.longpaths true
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup update stable && rustup target add ${{ matrix.target }}
      - run: pip install -r packaging/requirements.txt
      - run: python packaging/build_wheel.py --target ${{ matrix.target }}
      - run: python packaging/build_npm.py
      - run: python packaging/try_packages.py
      - uses: actions/upload-artifact@v7
        with:
          name: artifacts-wheel-${{ matrix.target }}
          path: target/packages/*.whl
  npm:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          pattern: artifacts-wheel-*
          path: target/packages
          merge-multiple: true
      - run: python3 packaging/build_npm.py
      - uses: actions/upload-artifact@v7
        with:
          name: artifacts-npm
          path: target/packages/*.tgz
