name: gepard
description: Fuzzes LLVM passes, and fails only on a new miscompile, hang or crash

inputs:
  llvm:
    description: The LLVM to test, as a major version, a libLLVM, an opt or a build folder
  baseline:
    description: An LLVM whose faults fail nothing
  patch:
    description: A diff to aim at, or `pull-request` for that of the pull request, whose merge commit is checked out
  time:
    description: How long to fuzz, such as 30m
  shard:
    description: This job's part of the campaign, as I/N
  config:
    description: The file of settings and suppressions; by default gepard.toml, if there is one
  args:
    description: More flags for gepard fuzz, quoted as in a shell
  name:
    description: The name of the uploaded folder, which must be unique within a run
    default: gepard-report
  cache:
    description: The start of the keys under which corpora are cached. A job prefers the corpus of its own `name`
    default: gepard-corpus
  fail-on-findings:
    description: Set it to false for a shard whose findings a later job reports
    default: "true"
  gepard:
    description: A gepard binary to use; by default this one is built, which needs Rust and pip

runs:
  using: composite
  steps:
    - name: Build gepard
      if: inputs.gepard == ''
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/gepard"

    - name: Restore the corpus
      if: inputs.patch == ''
      uses: actions/cache/restore@v5
      with:
        path: gepard-out/corpus
        key: ${{ inputs.cache }}-${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          ${{ inputs.cache }}-${{ inputs.name }}-
          ${{ inputs.cache }}-

    - name: Fuzz
      shell: bash
      # Inputs reach the script as variables, so that their text is never run.
      env:
        GEPARD: ${{ inputs.gepard }}
        LLVM: ${{ inputs.llvm }}
        BASELINE: ${{ inputs.baseline }}
        PATCH: ${{ inputs.patch }}
        TIME: ${{ inputs.time }}
        SHARD: ${{ inputs.shard }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: |
        gepard=${GEPARD:-$RUNNER_TEMP/gepard/bin/gepard}
        words=$(xargs -r printf '%s\n' <<<"$ARGS")
        mapfile -t flags < <(printf '%s' "$words")
        if [[ $PATCH == pull-request ]]; then
          # The first parent of the merge commit is the base.
          git rev-parse -q --verify HEAD^2 >/dev/null || { echo "error: check out the pull request with fetch-depth: 2" >&2; exit 2; }
          PATCH=$RUNNER_TEMP/pull-request.diff
          git diff --no-color --no-ext-diff HEAD^1 HEAD >"$PATCH"
        fi
        status=0
        "$gepard" fuzz --out gepard-out ${LLVM:+"--llvm=$LLVM"} ${BASELINE:+"--baseline=$BASELINE"} \
          ${PATCH:+"--patch=$PATCH"} ${TIME:+"--time=$TIME"} ${SHARD:+"--shard=$SHARD"} ${CONFIG:+"--config=$CONFIG"} \
          "${flags[@]}" || status=$?
        if [[ -d gepard-out/corpus ]]; then "$gepard" minimize gepard-out; fi
        if [[ $status != 2 ]]; then cat gepard-out/summary.md >>"$GITHUB_STEP_SUMMARY"; fi
        if [[ $status == 1 && $FAIL_ON_FINDINGS == false ]]; then status=0; fi
        exit "$status"

    # The job that merges shards saves the corpus of them all.
    - name: Save the corpus
      if: always() && inputs.shard == '' && inputs.patch == ''
      uses: actions/cache/save@v5
      with:
        path: gepard-out/corpus
        key: ${{ inputs.cache }}-${{ inputs.name }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the findings and the report
      if: always()
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: gepard-out
