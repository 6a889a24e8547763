# Copy to .github/workflows/ in a repository whose top folder holds duipai.toml.
# Set the repository variable DUIPAI_GIT to the address that you cloned duipai from.
name: stress

on:
  schedule:
    - cron: "41 17 * * *"
  workflow_dispatch:

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - run: cargo install --locked --git "${{ vars.DUIPAI_GIT }}" --root . duipai
      - uses: actions/upload-artifact@v6
        with: { name: duipai, path: bin/duipai }

  search:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v6
        with: { name: duipai }
      - run: chmod +x duipai && ./duipai --time 20m --seed "$GITHUB_RUN_ID" --shard ${{ matrix.shard }}/4
      - uses: actions/upload-artifact@v6
        if: always()
        with: { name: "shard-${{ matrix.shard }}", path: failures }

  report:
    needs: search
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v6
      - run: chmod +x duipai/duipai && duipai/duipai report shard-* --junit junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: report
          path: |
            report.html
            junit.xml
