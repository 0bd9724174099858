name: check

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    # The scripts install this release's packages, and the gate's baseline is for its compiler.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install git
        run: |
          apt-get update && apt-get install -y --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # The checks build earlier revisions.
      - run: ci/check.sh
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: perf-report
          path: build/report

  # The core library, its examples and the golden hashes, with each system's own compilers.
  native:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - {name: Windows (MSVC), os: windows-latest, flags: ""}
          - {name: Windows (clang-cl), os: windows-latest, flags: -T ClangCL}
          - {name: macOS, os: macos-latest, flags: ""}
    steps:
      - uses: actions/checkout@v6
      - run: cmake -S . -B build ${{ matrix.flags }} -DBILLOW_CORE_ONLY=ON -DBILLOW_BUILD_GOLDEN=ON -DBILLOW_BUILD_EXAMPLES=ON
      - run: cmake --build build --config Release --parallel 4
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error

  emscripten:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: ci/cross.sh emscripten
