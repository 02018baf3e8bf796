name: gepard
description: Fuzzes LLVM passes, and fails only on a new miscompile, hang or crash

inputs:
  llvm:
    description: The LLVM to test, as a major version, a libLLVM, an opt or a build folder
  baseline:
    description: An LLVM whose faults fail nothing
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
    description: The name under which the corpus is cached; shards share one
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
      uses: actions/cache/restore@v4
      with:
        path: gepard-out/corpus
        key: ${{ inputs.cache }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.cache }}-

    - name: Fuzz
      shell: bash
      # Inputs reach the script as variables, so that their text is never run.
      env:
        GEPARD: ${{ inputs.gepard }}
        LLVM: ${{ inputs.llvm }}
        BASELINE: ${{ inputs.baseline }}
        TIME: ${{ inputs.time }}
        SHARD: ${{ inputs.shard }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
        FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
      run: |
        gepard=${GEPARD:-$RUNNER_TEMP/gepard/bin/gepard}
        words=$(xargs -r printf '%s\n' <<<"$ARGS")
        mapfile -t flags < <(printf '%s' "$words")
        status=0
        "$gepard" fuzz --out gepard-out ${LLVM:+"--llvm=$LLVM"} ${BASELINE:+"--baseline=$BASELINE"} \
          ${TIME:+"--time=$TIME"} ${SHARD:+"--shard=$SHARD"} ${CONFIG:+"--config=$CONFIG"} "${flags[@]}" || status=$?
        if [[ -d gepard-out/corpus ]]; then "$gepard" minimize gepard-out; fi
        if [[ $status != 2 ]]; then cat gepard-out/summary.md >>"$GITHUB_STEP_SUMMARY"; fi
        if [[ $status == 1 && $FAIL_ON_FINDINGS == false ]]; then status=0; fi
        exit "$status"

    # The job that merges shards saves the corpus of them all.
    - name: Save the corpus
      if: always() && inputs.shard == ''
      uses: actions/cache/save@v4
      with:
        path: gepard-out/corpus
        key: ${{ inputs.cache }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Upload the findings and the report
      if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: gepard-out
