#!/usr/bin/env bash
# Builds two git revisions, and compares their benchmarks in interleaved rounds. --help lists the options.
# shellcheck source=ci/perf/launch.sh
source "$(dirname "$0")/perf/launch.sh"

need_packages "${bench_packages[@]}" git
launch compare.py "$@"
