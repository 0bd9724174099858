name: perf

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    # With the compiler that recorded the baseline, the gate builds Billow once and not twice.
    container: debian:12
    timeout-minutes: 20
    steps:
      - name: Install git
        run: |
          apt-get update && apt-get install -y --no-install-recommends git ca-certificates
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v6
        with:
          submodules: true
          fetch-depth: 0 # With another compiler, the gate counts the revision that recorded the baseline.
      - run: external/billow/ci/perf_gate.sh --rows perf/rows.toml --baseline perf/baseline.json --report perf-report
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: perf-report
          path: perf-report
