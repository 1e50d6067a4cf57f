name: Tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false

jobs:
  tests:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        include:
          # The fixtures share a build folder, in which MSVC has one place for each binary's name.
          - system: windows-latest
            flags: --test-threads 1
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,llvm-tools,rustfmt
      - run: rustup default 1.95
      - uses: taiki-e/install-action@v2
        with:
          tool: cargo-nextest,cargo-llvm-cov@0.8.5,cargo-mutants@27.1.0
      - run: cargo test --locked --no-fail-fast -- ${{ matrix.flags }}
        env:
          # A test whose tool is missing fails.
          EVENTCOV_TESTS_SKIP_NOTHING: 1
