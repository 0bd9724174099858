#!/usr/bin/env bash
# All that CI does. With arguments, runs only the stages that they name. Each stage installs what it needs.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

release_packages+=(libsdl2-dev libomp-14-dev) # So that the examples that need them are checked too.

# Lists the project's files that match the patterns, each ended by a zero byte.
project_files() {
    local pattern
    for pattern in "$@"; do
        find .ci bench ci examples include simd src tests tools -type f -name "$pattern" -print0
    done
}

build_release() {
    configure_release -DBILLOW_WERROR=ON
    quietly cmake --build --preset release "$@"
}

stage_format() {
    need_packages clang-format-14
    project_files '*.[ch]' '*.[ch]pp' | xargs -0 clang-format-14 --dry-run --Werror
}

stage_scripts() {
    need_packages shellcheck python3 flake8 mypy build-essential castxml
    project_files '*.sh' run | xargs -0 shellcheck --external-sources
    project_files '*.py' | xargs -0 flake8 --max-line-length 120
    project_files '*.py' | grep -zv /test_ | xargs -0 mypy --strict --cache-dir build/mypy
    python3 -B -m unittest discover -s ci/perf
    python3 -B -m unittest discover -s ci/compat
}

# Each public header compiles alone, and twice over, as C and as C++.
stage_headers() {
    need_packages build-essential clang
    local header compiler
    for header in include/billow/*.h; do
        [[ $header == */billow.h || $header == */import.h ]] || grep -qF "${header#include/}" include/billow/billow.h ||
            fail "billow.h leaves out $header"
        for compiler in 'gcc -xc -std=c11' 'clang -xc -std=c11' 'g++ -xc++ -std=c++17' 'clang++ -xc++ -std=c++17'; do
            printf '#include <%s>\n' "${header#include/}" "${header#include/}" |
                $compiler -Iinclude -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -
        done
    done
}

stage_release() {
    build_release
    # Turkish has a decimal comma and a dotless i. Without it, the parser's test of locales is skipped.
    need_packages locales
    mkdir -p build/locales
    [[ -d build/locales/tr_TR.UTF-8 ]] || localedef -i tr_TR -f UTF-8 build/locales/tr_TR.UTF-8
    LOCPATH=$PWD/build/locales ctest --preset release --no-tests=error
}

# Other people's files are not in this repository, so the program that checks the command against them comes from
# outside too. It takes the command's path.
stage_reference() {
    local check=${BILLOW_REFERENCE_CHECK:-../shared/check_reference.py}
    if [[ ! -f $check ]]; then
        echo "Skipped: there is no $check. BILLOW_REFERENCE_CHECK can name another."
        return
    fi
    need_packages python3
    build_release --target billow_command
    python3 -B "$check" build/release/billow
}

stage_compat() {
    ci/compat.sh
}

stage_package() {
    ci/package.sh
}

stage_cross() {
    ci/cross.sh
}

stage_gate() {
    ci/perf_gate.sh --report build/report
}

# The example of a studio's gate passes, and copies of it with a fault do not.
stage_studio() {
    ci/perf_gate.sh --rows examples/gate/perf/rows.toml --report build/report/example
    env -u GITHUB_STEP_SUMMARY python3 -B -m unittest discover -s ci/perf/end_to_end
}

stage_fuzz() {
    ci/fuzz.sh
}

# The release stage has gcc, so this one has clang: each compiler builds and runs every test once.
stage_sanitize() {
    configure_sanitized
    quietly cmake --build $sanitized
    ctest --test-dir $sanitized --output-on-failure --no-tests=error
}

stage_threads() {
    need_packages "${release_packages[@]}"
    quietly cmake --preset threads "$only_lines"
    quietly cmake --build --preset threads
    with_fixed_addresses ctest --preset threads --no-tests=error
}

# A kernel has one text for all tiers, so it is checked as scalar. The curves' kernels bring in each other tier's header.
# For the time limit, the analyser follows a third of its usual paths, and templates that nothing uses are not read.
stage_tidy() {
    need_packages "${release_packages[@]}" clang-tidy-14 python3 jq
    local tree=build/check/tidy
    quietly cmake --preset release -B $tree/all -DBILLOW_WERROR=ON
    jq 'map(select((.command | test("-DBLWI_BUILD_(V128|AVX)") | not) or (.file | test("/simd/curve/"))))' \
        $tree/all/compile_commands.json >$tree/compile_commands.json
    quietly run-clang-tidy-14 -p $tree -j "$CMAKE_BUILD_PARALLEL_LEVEL" -quiet \
        -extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=75000,-fdelayed-template-parsing}
}

# Stages spend much of their time on one core, so a whole run has two lanes, which share no build tree.
first_lane='format scripts headers release reference compat package cross gate studio'
second_lane='sanitize threads fuzz tidy'

run_both_lanes() {
    need_packages "${release_packages[@]}" "${clang_packages[@]}"
    mkdir -p build/check
    local log=build/check/second_lane.log status=0
    xargs ci/check.sh <<<"$second_lane" >$log 2>&1 &
    xargs ci/check.sh <<<"$first_lane" || status=1
    wait $! || status=1
    cat $log
    ((status == 0)) || fail "a stage failed: it is the last that one of the two lanes began"
    echo "Both lanes passed, in $SECONDS s."
}

if (($# > 0)); then
    run_steps stage "$first_lane $second_lane" "$@"
else
    run_both_lanes
fi
