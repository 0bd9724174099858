#!/usr/bin/env bash
# Uses Billow in each way that a user can, and checks what its libraries export, import and hold.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

work=$PWD/build/check/package

# Builds and runs tests/consumer in the named folder. The other arguments go to CMake.
consume() {
    local tree=$work/$1
    shift
    configure_tree tests/consumer "$tree" "$@"
    quietly cmake --build "$tree"
    quietly ctest --test-dir "$tree" --output-on-failure --no-tests=error
}

# Installs a build tree and moves the prefix, and then uses it through CMake, pkg-config and the command.
check_installed() {
    local kind=$1 tree=$2 prefix=$work/$1-prefix program flags
    rm -rf "$prefix" "$work/$kind-user"
    quietly cmake --install "$tree" --prefix "$prefix-first"
    mv "$prefix-first" "$prefix"
    consume "$kind-user" -DBILLOW_FROM=package -DCMAKE_PREFIX_PATH="$prefix"

    local libraries
    libraries=$(dirname "$(find "$prefix" -name pkgconfig)")
    for program in uses_core:billow uses_import:billow-import; do
        flags=$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs "${program#*:}")
        xargs cc "tests/consumer/${program%:*}.c" -o "$work/$kind-user/plain" <<<"$flags"
        LD_LIBRARY_PATH=$libraries "$work/$kind-user/plain"
    done
    quietly "$prefix/bin/billow" demo --frames 1
    echo "$kind: find_package, pkg-config and the command work from a moved prefix"
}

# Fails with the message if the text is not empty.
expect_none() {
    [[ -z $2 ]] || fail "$1:"$'\n'"$2"
}

symbols() {
    nm --format=just-symbols --without-symbol-versions "$@" | sort -u
}

# The names that the headers mark for export.
declared() {
    cat "$@" | sed -nE '/^BLW_(IMPORT_)?API /{:more; /;/!{N; bmore}; s/\n/ /g; s/\(.*//; s/.* extern const \w+//; t all
        :all; /^BLW_/s/.*[ *]//; p}' | grep -oE 'blw_\w+' | sort -u
}

check_exports() {
    local headers
    mapfile -t headers < <(find include/billow -name '*.h' ! -name import.h)
    expect_none "the headers (<) and libbillow.so (>) differ" \
        "$(diff <(declared "${headers[@]}") <(symbols -D --defined-only "$work/shared/libbillow.so"))"
    expect_none "import.h (<) and libbillow_import.so (>) differ" \
        "$(diff <(declared include/billow/import.h) <(symbols -D --defined-only "$work"/shared/src/import/libbillow_import.so))"
    expect_none "these names in the static libraries could clash with a user's" \
        "$(symbols --extern-only --defined-only "${archives[@]}" | grep -vE '^blwi?_|^$|:$')"
    echo "exports: exactly the API"
}

# Constant tables that hold pointers lie in .data.rel.ro, which is read-only once loaded.
check_no_writable_global() {
    expect_none "these hold writable globals" "$(size -A "${archives[@]}" | awk '
        / \(ex / { object = $1 }
        $1 ~ /^\.t?(data|bss)/ && $1 !~ /^\.data\.rel\.ro/ && $2 > 0 { print object, $1 }')"
    echo "globals: none is writable"
}

# A list of what is allowed also keeps out printing, abort, clocks and threads. The maths here is IEEE-exact.
check_imports() {
    local core=${archives[0]}
    local runtime='malloc|free|qsort|v?snprintf|mem(chr|cmp|cpy|move|set)|str(chr|cmp|cspn|len|ncmp|rchr|spn|str)'
    local exact='(sqrt|fabs|floor|ceil|trunc|l?l?round|l?l?rint|nearbyint|fmod|fmin|fmax|ldexp|frexp|nextafter|copysign)f?'
    local toolchain='_GLOBAL_OFFSET_TABLE_|__stack_chk_fail'
    expect_none "the core library imports these, which may differ between platforms or disturb the host" \
        "$(comm -23 <(symbols --undefined-only "$core") <(symbols --defined-only "$core") |
            grep -vxE "(__)?($runtime)(_chk)?|$exact|$toolchain")"
    echo "imports: no transcendental, and nothing that prints, aborts or reads a clock"
}

configure_release -DBILLOW_WERROR=ON
quietly cmake --build --preset release --target billow_command
archives=(build/release/libbillow.a build/release/src/import/libbillow_import.a)
check_installed static build/release

# What is exported and installed does not depend on the optimiser, which would treble the time.
configure_tree . "$work/shared" -DBUILD_SHARED_LIBS=ON -DCMAKE_BUILD_TYPE=None
quietly cmake --build "$work/shared"
quietly ctest --test-dir "$work/shared" --output-on-failure --no-tests=error
check_installed shared "$work/shared"

check_exports
check_no_writable_global
check_imports

# FetchContent calls add_subdirectory, so one build serves for both.
configure_tree tests/consumer "$work/subdirectory" -DBILLOW_FROM=subdirectory

# With the system's headers hidden, Billow turns to FetchContent, which is given copies so as to need no network.
# Jansson is never fetched, so its headers stay within reach, as those of a user's own copy would.
mkdir -p "$work/downloads" "$work/jansson"
cp -ru /usr/include/simde /usr/include/xxhash.h "$work/downloads"
cp -u /usr/include/jansson*.h "$work/jansson"
consume fetch -DBILLOW_FROM=fetch -DBILLOW_BUILD_IMPORT=ON -DCMAKE_IGNORE_PATH='/usr/include;/usr/local/include' \
    -DCMAKE_INCLUDE_PATH="$work/jansson" -DFETCHCONTENT_SOURCE_DIR_BILLOW_{SIMDE,XXHASH}="$work/downloads"
grep -qF "$work/downloads" "$work/fetch/build.ninja" || fail "the fetched headers were not used"
echo "add_subdirectory works, and so does FetchContent, for Billow and for its own dependencies"
