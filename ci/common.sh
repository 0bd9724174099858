# shellcheck shell=bash
# Sourced by the scripts in this folder: strict mode, the repository as working directory, and their set-up.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Ninja would run two more jobs than there are cores.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL

core_packages=(build-essential cmake ninja-build pkg-config libsimde-dev libxxhash-dev)
release_packages=("${core_packages[@]}" libjansson-dev libcairo2-dev libcgif-dev fonts-dejavu-core
    libmeshoptimizer-dev libcmocka-dev libbenchmark-dev libbullet-dev)
clang_packages=(clang libclang-rt-14-dev)

# A sanitizer's report needs only line numbers, which compile sooner than the variables' places.
only_lines=-DCMAKE_C_FLAGS_DEBUG=-g1

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Installs those of the named Debian packages that are missing. Where it cannot, it names them and goes on, since
# their contents may be there under other names.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        as_root=(sudo)
        [[ -t 0 ]] || as_root+=(--non-interactive)
    fi
    echo "Installing ${missing[*]}" >&2
    # apt-get fails if another is running, so scripts take turns.
    if ! flock ci/common.sh "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive sh -c \
        'apt-get -qq update; apt-get -qq install --no-install-recommends "$@"' sh "${missing[@]}" >&2; then
        echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    fi
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        fail "this failed: $*"
    }
}

# configure_tree SOURCE TREE [ARGUMENT...] configures a tree for a check, which must not download anything.
configure_tree() {
    quietly cmake -S "$1" -B "$2" -G Ninja -DBILLOW_WERROR=ON -DFETCHCONTENT_FULLY_DISCONNECTED=ON "${@:3}"
}

# Configures build/release. The arguments go to CMake.
configure_release() {
    need_packages "${release_packages[@]}"
    quietly cmake --preset release "$@"
}

# Configures the tree that the tests under ASan and UBSan share with the fuzzers.
sanitized=build/check/sanitize
configure_sanitized() {
    need_packages "${release_packages[@]}" "${clang_packages[@]}"
    CC=clang CXX=clang++ quietly cmake --preset sanitize -B $sanitized -DBILLOW_WERROR=ON -DBILLOW_FUZZ=ON "$only_lines"
}

# Runs a command with fixed addresses, where that is allowed. The sanitizers cannot map their shadow memory under the
# widest address randomisation.
with_fixed_addresses() {
    if setarch --addr-no-randomize true 2>/dev/null; then
        setarch --addr-no-randomize "$@"
    else
        "$@"
    fi
}

# run_steps KIND 'NAME...' [NAME...] calls the function KIND_NAME for each name given, or else for all, and times it.
run_steps() {
    local kind=$1 known=$2 step started steps
    shift 2
    read -ra steps <<<"${*:-$known}"
    for step in "${steps[@]}"; do
        if [[ " $known " != *" $step "* ]]; then
            echo "usage: $0 [${kind^^}...], where each is one of: $known" >&2
            exit 2
        fi
    done
    for step in "${steps[@]}"; do
        echo "== $kind $step"
        started=$SECONDS
        "${kind}_$step"
        echo "== $kind $step took $((SECONDS - started)) s"
    done
    echo "No $kind failed, in $SECONDS s."
}
