# When a reviewer unticks a proposal, ticks it again or edits it, brings the review's branch into line.
name: memtend sync

on:
  pull_request:
    types: [edited, synchronize, reopened]
  push: # a review that conflicts with its base starts no run of its own
    branches: [main]

permissions: {}

# A group per pull request: in a shared one, a waiting run would be displaced by another's.
concurrency:
  group: memtend-sync-${{ github.event.pull_request.number || github.ref }}

jobs:
  sync:
    name: Sync the ticks
    if: >-
      github.event_name == 'push' ||
      startsWith(github.event.pull_request.head.ref, 'memtend/review-')
      && github.event.pull_request.head.repo.full_name == github.repository
      && github.event.pull_request.state == 'open'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # pushes to the review branch
      pull-requests: write # strikes out lines that were decided elsewhere
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.pull_request.base.ref }}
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
          command: sync-review
          instance: instance
          token: ${{ steps.app.outputs.token || secrets.MEMTEND_TOKEN || github.token }}
