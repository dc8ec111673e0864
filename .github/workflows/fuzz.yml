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
    container:
      image: debian:12
      options: --hostname nightly # AFL++ resumes the queue that it left under this name
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - run: ci/install build fuzz

      # A cache entry never changes, so each run saves a new one and the next restores the newest.
      - uses: actions/cache/restore@v5
        with:
          path: build/campaign/corpus
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-corpus-

      - run: fuzz/campaign --time 400
      - if: ${{ !cancelled() }}
        run: fuzz/campaign --coverage build/campaign/page
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: report
          path: build/campaign/page

      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: build/campaign/corpus
          key: fuzz-corpus-${{ github.run_id }}-${{ github.run_attempt }}

      - if: ${{ failure() }}
        uses: actions/upload-artifact@v6
        with:
          name: regression-inputs
          path: fuzz/regressions
