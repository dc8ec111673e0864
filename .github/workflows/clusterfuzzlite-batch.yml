name: ClusterFuzzLite in batches

# A corpus is stored as an artifact that has only its target's name, and GitHub takes a name once in a run.
# So each sanitizer, and the pruning, has a run of its own, which starts from the corpus of the last.
on:
  schedule:
    - cron: "43 0 * * *"
    - cron: "43 6 * * *"
    - cron: "43 12 * * *"
    - cron: "43 18 * * *"
  workflow_dispatch:
    inputs:
      task:
        description: The sanitizer to fuzz with, or prune
        type: choice
        options: [address, undefined, memory, prune]

permissions: read-all

concurrency: clusterfuzzlite-corpus

env:
  TASK: >-
    ${{ inputs.task || fromJSON('{"43 0 * * *": "address", "43 6 * * *": "undefined",
    "43 12 * * *": "memory", "43 18 * * *": "prune"}')[github.event.schedule] }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5 # the actions read base_os_version in .clusterfuzzlite/project.yaml
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          sanitizer: ${{ env.TASK == 'prune' && 'address' || env.TASK }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: ${{ env.TASK == 'prune' && 'prune' || 'batch' }}
          fuzz-seconds: ${{ env.TASK == 'prune' && 600 || 3600 }}
          sanitizer: ${{ env.TASK == 'prune' && 'address' || env.TASK }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
