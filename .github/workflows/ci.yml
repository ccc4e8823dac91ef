name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  run:
    # Its Chromium is a Debian package, where Ubuntu's is a snap; and a test's checksum is that of its libm.
    container: python:3.11-bookworm
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - uses: dtolnay/rust-toolchain@1.100.1
        with:
          components: rustfmt, clippy
          targets: wasm32-unknown-unknown
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  pretrain:
    # The built-in model's bytes are those of this image's libm.
    container: python:3.11-bookworm
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.100.1
      - run: .ci/pretrain
