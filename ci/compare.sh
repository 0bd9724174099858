#!/usr/bin/env bash
# Builds two git revisions, and compares their benchmarks in interleaved rounds.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

if (($# < 2 || $# > 4)); then
    echo "usage: $0 OLD NEW [FILTER [ROUNDS]], as: $0 main HEAD 'sample/.*/billow/10000\$'" >&2
    exit 2
fi
need_packages "${release_packages[@]}" git python3

benches=()
for revision in "$1" "$2"; do
    commit=$(git rev-parse --verify --quiet "$revision^{commit}") || fail "there is no revision $revision"
    tree=build/compare/$commit
    if [[ ! -x $tree/build/billow_bench ]]; then
        echo "Building $revision" >&2
        mkdir -p "$tree"
        git archive "$commit" | tar -x -C "$tree"
        quietly cmake -S "$tree" -B "$tree/build" -G Ninja
        quietly cmake --build "$tree/build" --target billow_bench
    fi
    benches+=("$tree/build/billow_bench")
done
python3 -B ci/perf/compare.py "${benches[@]}" "${3:-/billow/}" "${4:-9}"
