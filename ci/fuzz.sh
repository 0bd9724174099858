#!/usr/bin/env bash
# Fuzzes the readers and the builders under ASan and UBSan. By default each target runs for a few seconds
# from a fixed seed. With --seconds, it searches for that long from a new seed, and keeps its corpus for next time.
# An input that finds a fault is left in build/fuzz/found. Once the fault is fixed, add it to tests/fuzz/inputs.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

targets=(baked cloth easing gltf pose_clips save_cloth save_script save_tweens save_verlet sheet sprites timeline)
declare -A brief_runs=([baked]=10000 [cloth]=10000 [easing]=100000 [gltf]=20000 [pose_clips]=10000
    [save_cloth]=1000 [save_script]=4000 [save_tweens]=3000 [save_verlet]=3000
    [sheet]=20000 [sprites]=20000 [timeline]=4000)
work=build/fuzz

usage() {
    echo "usage: ci/fuzz.sh [--seconds N] [TARGET...], where the targets are: ${targets[*]}" >&2
    exit 2
}

seconds=
corpus=$work/brief
if [[ ${1:-} == --seconds ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || usage
    seconds=$2
    corpus=$work/corpus
    shift 2
fi
for target in "$@"; do
    [[ " ${targets[*]} " == *" $target "* ]] || usage
done
(($# > 0)) || set -- "${targets[@]}"

configure_sanitized
quietly cmake --build $sanitized --target "${@/#/fuzz_}"

rm -rf $work/brief
for target in "$@"; do
    mkdir -p "$corpus/$target" $work/found
    log=$work/$target.log
    options=(-seed=1 "-runs=${brief_runs[$target]}")
    [[ -z $seconds ]] || options=("-max_total_time=$seconds")
    longest=2048
    [[ $target != save_* ]] || longest=8192
    options+=("-max_len=$longest" -timeout=25 -rss_limit_mb=1024 "-artifact_prefix=$work/found/$target-")
    [[ ! -f tests/fuzz/$target.dict ]] || options+=("-dict=tests/fuzz/$target.dict")
    if ! with_fixed_addresses "$sanitized/tests/fuzz_$target" "${options[@]}" "$corpus/$target" \
        "tests/fuzz/inputs/$target" >"$log" 2>&1; then
        tail -n 60 "$log" >&2
        fail "$target found a fault; the whole log is $log"
    fi
    echo "$target: $(tail -n 1 "$log")"
done
