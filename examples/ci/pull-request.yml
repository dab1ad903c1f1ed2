# The gate on every pull request, with its summary on the job's page and in one comment.
# Copy it to .github/workflows/ in a repository that has poolcheck as the submodule poolcheck/,
# and put your own --target, and any --baseline, in the step "Run the gate".
name: poolcheck
on: pull_request
permissions:
  contents: read
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          persist-credentials: false
      - run: poolcheck/run build
      - name: Run the gate
        run: poolcheck/run check --target optimized --out out
      - name: Show the summary on the job's page
        if: ${{ !cancelled() && hashFiles('out/summary.md') != '' }}
        run: cat out/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Keep the report, junit.xml and the reproducers
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: poolcheck-report
          path: out
          overwrite: true
      - name: Comment on the pull request
        # The token of a pull request from a fork cannot write.
        if: >-
          !cancelled() && hashFiles('out/summary.md') != ''
          && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        # It replaces its own comment of an earlier push, which the summary's first line marks.
        run: |
          issues="repos/$GITHUB_REPOSITORY/issues"
          own='.user.type == "Bot" and (.body | startswith("<!-- poolcheck summary -->"))'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq ".[] | select($own) | .id" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@out/summary.md
          else
            gh api --silent "$issues/$NUMBER/comments" --field body=@out/summary.md
          fi
