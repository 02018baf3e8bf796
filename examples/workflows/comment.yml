# Posts the review that patch.yml left. It may write, so it runs nothing of the pull request and takes its report as text.
name: Comment on the patch

on:
  workflow_run:
    workflows: [Fuzz the patch]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: gepard-report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Comment
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          # The pull request is found from the event, since the report could name any.
          HEAD_SHA: ${{ github.event.workflow_run.head_sha }}
          HEAD_BRANCH: ${{ github.event.workflow_run.head_branch }}
        run: |
          number=$(gh pr list --head "$HEAD_BRANCH" --json number,headRefOid \
            --jq 'map(select(.headRefOid == env.HEAD_SHA)) | first | .number // empty')
          if [[ -n $number ]]; then gh pr comment "$number" --body-file "$RUNNER_TEMP/report/summary.md"; fi
