#!/usr/bin/env bash
# Makes a report of any JSON from billow_bench, or refills the figures of a manual page. --help lists the options.
# shellcheck source=ci/perf/launch.sh
source "$(dirname "$0")/perf/launch.sh"

launch report.py "$@"
