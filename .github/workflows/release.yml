name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Install the Rust that Cargo.toml names
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
          rustup toolchain install --profile minimal "$version"
          rustup default "$version"
      - name: Check that the tag is the crate's version
        run: |
          id=$(cargo pkgid fatconf)
          if [ "$GITHUB_REF_NAME" != "v${id##*[#@]}" ]; then
            echo "the tag is $GITHUB_REF_NAME, but the version is ${id##*[#@]}" >&2
            exit 1
          fi
      - run: cargo test --locked
      - id: dist
        run: |
          cargo xtask dist -o dist
          echo "wheel=$(echo dist/*.whl)" >>"$GITHUB_OUTPUT"
      - name: Try the wheel
        uses: ./.github/actions/conformance
        with:
          wheel: ${{ steps.dist.outputs.wheel }}
          subject: fatconf inspect --json {}
          options: --level full
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # A job of its own, so that no build script runs with a token that can write.
  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
