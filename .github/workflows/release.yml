name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Static, so that the binary runs whatever the user's glibc or C runtime.
          - { os: ubuntu-latest, name: linux-x86_64, flags: -Ctarget-feature=+crt-static }
          - { os: windows-latest, name: windows-x86_64, flags: -Ctarget-feature=+crt-static }
          - { os: macos-latest, name: macos-arm64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTFLAGS: ${{ matrix.flags }}
      NAME: duipai-${{ github.ref_name }}-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
      # Naming the target keeps the flags from the macros, which cannot be static.
      - run: cargo install --locked --path . --root "$NAME" --no-track --target "$(rustc --print host-tuple)"
      - run: '"$NAME/bin/duipai" all --iters 100000'
      - name: Pack it with its manual and completions
        run: |
          cp -r README*.md LICENSE-* docs examples "$NAME"
          "$NAME/bin/duipai" man > "$NAME/duipai.1"
          mkdir "$NAME/completions" dist
          for shell in bash zsh fish powershell; do
            "$NAME/bin/duipai" completions "$shell" > "$NAME/completions/duipai.${shell/powershell/ps1}"
          done
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
