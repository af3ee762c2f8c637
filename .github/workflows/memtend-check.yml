# Checks the memory that a pull request changes. Make "Check memory" a required check.
name: memtend check

# No paths filter: a required check that is skipped that way stays pending for ever.
on:
  pull_request:
    types: [opened, edited, synchronize, reopened]
  merge_group: # a merge queue waits for the required checks

permissions: {}

concurrency:
  group: memtend-check-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: Check memory
    if: github.event.pull_request.state != 'closed' # a closed one can still be edited
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: read # reads the ticks
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0 # the range starts at the merge base
          persist-credentials: false

      - uses: ./ # zizmor: ignore[self-repository]
        with:
          command: check

      - name: Fail while the ticks and the branch disagree
        if: startsWith(github.event.pull_request.head.ref, 'memtend/review-')
        uses: ./ # zizmor: ignore[self-repository]
        with:
          command: sync-review
          instance: instance
          args: --check
