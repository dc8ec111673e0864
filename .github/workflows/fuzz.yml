name: fuzz

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once would each save a corpus that lacks the other's inputs.
concurrency: fuzz

jobs:
  campaign:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - run: ci/install build fuzz

      # A cache entry never changes, so each run saves a new one and the next restores the newest.
      - uses: actions/cache/restore@v4
        with:
          path: build/campaign/corpus
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-corpus-

      - run: fuzz/campaign --time 600
      - if: ${{ !cancelled() }}
        run: |
          fuzz/campaign --report
          fuzz/campaign --prune

      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build/campaign/corpus
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ failure() }}
        uses: actions/upload-artifact@v4
        with:
          name: regression-inputs
          path: fuzz/regressions
