# shellcheck shell=bash
# Sourced by the performance scripts, which may be run from another project.
caller=$PWD
# shellcheck source=ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

# shellcheck disable=SC2034 # The scripts that build use it.
bench_packages=("${core_packages[@]}" libjansson-dev libmeshoptimizer-dev libbenchmark-dev)

# launch PROGRAM [ARGUMENT...] runs a program of ci/perf in the caller's folder, to which its paths are relative.
launch() {
    local program=$PWD/ci/perf/$1
    shift
    need_packages python3
    if ! python3 -c 'import tomllib' 2>/dev/null; then
        echo "${0##*/}: this needs Python 3.11 or later" >&2
        exit 2
    fi
    cd "$caller" || exit 2
    exec python3 -B "$program" "$@"
}
