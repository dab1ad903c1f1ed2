# One poolcheck run as a matrix of shards, and a job that merges them and gives the verdict.
# Copy it to .github/workflows/ in a repository that has poolcheck as the submodule poolcheck/,
# and put your own --target in the step "Run the shard".
name: poolcheck
on: [push, pull_request]
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - run: poolcheck/run build
      - name: Run the shard
        env:
          SHARD: ${{ strategy.job-index }}/${{ strategy.job-total }}
        # Status 1 is left to the merge job, which sees all findings. Status 2 is a wrong call.
        run: >
          poolcheck/run check --target optimized --cases 2000000 --shard "$SHARD" --out out
          || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: out/results.json
          if-no-files-found: error
          overwrite: true

  merge:
    needs: shard
    # Also after a shard has broken down, so that the report names it.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: poolcheck/run report shards/* --out merged
      - name: Show the summary on the job's page
        if: ${{ !cancelled() && hashFiles('merged/summary.md') != '' }}
        run: cat merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: poolcheck-report
          path: merged
          overwrite: true
