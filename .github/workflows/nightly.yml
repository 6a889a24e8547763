name: nightly

on:
  schedule:
    # Off the hour, when scheduled runs are most often dropped.
    - cron: "23 18 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  search:
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      # The run's id is new each night, and the same for all its shards.
      - run: .ci/nightly 30m "${{ matrix.shard }}/4" "$GITHUB_RUN_ID"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: failures/nightly

  full:
    runs-on: ubuntu-latest
    container:
      image: rust:1-bookworm
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory '*'
      - run: .ci/full
