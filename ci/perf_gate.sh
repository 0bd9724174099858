#!/usr/bin/env bash
# The performance regression gate: builds billow_bench, and exits non-zero if it has become slower.
# --rewrite-baseline records the present instruction counts. docs/profiling.md describes the three parts.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

need_packages valgrind python3
configure_release
quietly cmake --build --preset release --target billow_bench
python3 -B ci/perf/gate.py build/release "$@"
