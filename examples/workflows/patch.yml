# Fuzzes each pull request. It runs the contributor's code, so it can only read, and has no secrets.
name: Fuzz the patch

on:
  pull_request:
    paths: ["llvm/lib/Transforms/**", "llvm/lib/Analysis/**"]

permissions:
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2
          persist-credentials: false
      - name: Build opt without the patch, and with it
        run: |
          git checkout -q HEAD^1
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_ENABLE_ASSERTIONS=ON
          ninja -C build opt
          mkdir old && cp build/bin/opt old/
          git checkout -q "$GITHUB_SHA"
          ninja -C build opt
      - uses: OWNER/gepard@REF
        with:
          llvm: build/bin/opt
          baseline: old/opt
          patch: pull-request
