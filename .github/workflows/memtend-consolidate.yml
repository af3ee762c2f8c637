# Turns captures and corrections into memory, and opens a pull request for what needs a person's approval.
name: memtend consolidate

on:
  schedule:
    - cron: "17 5 * * 1" # Mondays, 05:17 UTC
  workflow_dispatch:

permissions: {}

concurrency:
  group: memtend-consolidate

jobs:
  consolidate:
    name: Consolidate memory
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write # pushes Tier 1, the review branch and the backup
      pull-requests: write # opens the review
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      # Required checks stall on a pull request that the job's own token opened or pushed to. To avoid that, set
      # the variable MEMTEND_APP_ID and the secret MEMTEND_APP_KEY (a GitHub App), or the secret MEMTEND_TOKEN.
      - id: app
        if: vars.MEMTEND_APP_ID != ''
        uses: actions/create-github-app-token@bcd2ba49218906704ab6c1aa796996da409d3eb1 # v3.2.0
        with:
          client-id: ${{ vars.MEMTEND_APP_ID }}
          private-key: ${{ secrets.MEMTEND_APP_KEY }}
          permission-contents: write
          permission-pull-requests: write

      - uses: ./ # zizmor: ignore[self-repository]
        with:
          command: consolidate
          extras: vectors # also compares lines by meaning
          instance: instance
          token: ${{ steps.app.outputs.token || secrets.MEMTEND_TOKEN || github.token }}
