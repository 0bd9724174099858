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
    # The instruction counts of the performance gate are those of this release's compiler.
    container: debian:12
    timeout-minutes: 45
    steps:
      - name: Install git
        run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The checks build earlier revisions.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ci/check.sh
