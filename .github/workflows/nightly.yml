# Fuzzes in four shards, and merges them into one report. The settings are in .github/gepard.toml.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      time:
        description: How long each shard fuzzes

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v6
      - run: python3 -m pip --version || (apt-get update -q && apt-get install -q -y python3-pip)
      - run: packaging/archive.sh dist
      - uses: actions/upload-artifact@v7
        with:
          name: gepard
          path: dist

  fuzz:
    needs: build
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: gepard
          path: dist
      - run: tar -xzf dist/*.tar.gz -C dist --strip-components=1
      - run: hash opt-19 opt-22 || (apt-get update -q && apt-get install -q -y llvm-19 llvm-22)
      - uses: ./
        with:
          gepard: dist/gepard
          config: .github/gepard.toml
          time: ${{ inputs.time }}
          shard: ${{ matrix.shard }}/4
          args: --seed ${{ github.run_id }}
          name: shard-${{ matrix.shard }}
          fail-on-findings: false

  report:
    needs: fuzz
    if: always()
    runs-on: ubuntu-latest
    # A cache is found only by jobs that have the same compression tools.
    container: rust:1-bookworm
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: gepard
          path: dist
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - run: tar -xzf dist/*.tar.gz -C dist --strip-components=1
      - name: Merge the shards
        run: dist/gepard report shards --out gepard-out
      - if: always()
        run: cat gepard-out/summary.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/cache/save@v5
        with:
          path: gepard-out/corpus
          key: gepard-corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: gepard-report
          path: gepard-out
