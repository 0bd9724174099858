#!/usr/bin/env bash
# The performance regression gate: exits with 1 if Billow, or a file that it plays, has become slower, and with 2 if it
# cannot tell. --help lists the options, and docs/profiling.md describes the checks.
# shellcheck source=ci/perf/launch.sh
source "$(dirname "$0")/perf/launch.sh"

need_packages "${bench_packages[@]}" git valgrind
launch gate.py "$@"
