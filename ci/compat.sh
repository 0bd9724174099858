#!/usr/bin/env bash
# Checks that programs written against each release still work: its API is all there, and its examples build against
# today's library and pass. ci/compat/releases.txt lists the releases.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

work=$PWD/build/check/compat

unpack_release() {
    local version=$1 commit=$2
    git cat-file -e "$commit^{commit}" ||
        fail "release $version is commit $commit, which is not here. In a shallow clone, run: git fetch --unshallow"
    mkdir -p "$work/$version"
    git archive "$commit" | tar -x -C "$work/$version"
}

run_examples() {
    local version=$1 tree=$work/$1
    cp ci/compat/examples.cmake "$tree/CMakeLists.txt"
    configure_tree "$tree" "$tree/build" -DRELEASE="$version" -Dbillow_ROOT="$work/prefix"
    grep -qF "billow_DIR:PATH=$work/prefix/" "$tree/build/CMakeCache.txt" ||
        fail "find_package(billow $version) passed over today's library"
    quietly cmake --build "$tree/build"
    quietly ctest --test-dir "$tree/build" --output-on-failure --no-tests=error
    echo "find_package(billow $version) finds $("$work/prefix/bin/billow" --version), and that release's examples pass"
}

need_packages git castxml python3
mapfile -t releases < <(grep -E '^[0-9]' ci/compat/releases.txt)
((${#releases[@]} > 0)) || fail "ci/compat/releases.txt lists no release"
rm -rf "$work"
for release in "${releases[@]}"; do
    read -r version commit <<<"$release"
    unpack_release "$version" "$commit"
    python3 -B ci/compat/api.py "$work/$version/include" include || fail "the API of release $version is broken"
done

configure_release -DBILLOW_WERROR=ON
quietly cmake --build --preset release --target billow_command
quietly cmake --install build/release --prefix "$work/prefix"
for release in "${releases[@]}"; do
    run_examples "${release%% *}"
done
