# Publishes what packages.yml has built. release.yml calls it once the release exists.
name: Publish
on:
  workflow_call:
    inputs:
      plan:
        description: What dist has released
        required: true
        type: string
    secrets:
      PYPI_TOKEN:
        required: true
      NPM_TOKEN:
        required: true
permissions: {}
jobs:
  wheels:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: artifacts-wheel-*
          merge-multiple: true
      - run: pipx run twine upload --non-interactive ./*.whl
        env:
          TWINE_PASSWORD: ${{ secrets.PYPI_TOKEN }}
  npm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: artifacts-npm
      - name: Publish the binaries, then the package that depends on them
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          for tarball in ./md-harness-[a-z]*.tgz ./md-harness-[0-9]*.tgz; do
            npm publish "$tarball"
          done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
