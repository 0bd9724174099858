#!/usr/bin/env bash
# Gets the golden hashes from every platform that can be run here. With arguments, runs only the targets that they name.
# The target emscripten, whose packages are large, runs only when it is named. The host is x86-64.
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

work=build/check/cross

# Builds the core library and billow_golden in the named folder. The other arguments go to CMake.
build_golden() {
    local tree=$work/$1
    shift
    configure_tree . "$tree" -DBILLOW_CORE_ONLY=ON -DBILLOW_BUILD_GOLDEN=ON "$@"
    quietly cmake --build "$tree"
}

# Whether an object's arithmetic is mostly vector code, given patterns for vector and for scalar instructions. Were a
# third of the vector instructions each replaced by four scalar ones, it would not be. Rare scalar paths stay below.
is_vector_code() {
    local listing vector scalar
    listing=$(llvm-objdump-14 --disassemble --no-show-raw-insn "$1") || fail "cannot disassemble $1"
    vector=$(grep -cE "$2" <<<"$listing" || true)
    scalar=$(grep -cE "$3" <<<"$listing" || true)
    printf '  %-28s %5d vector and %4d scalar arithmetic instructions\n' "${1##*/}" "$vector" "$scalar"
    ((2 * vector > scalar))
}

# SIMDe falls back to loops over lanes where it lacks a mapping, and no hash would show that.
check_vector_code() {
    local objects=$work/$1/CMakeFiles object
    for object in "$objects"/billow_v128.dir/simd/*/*.c.o*; do
        [[ $object == *.d ]] || is_vector_code "$object" "$2" "$3" || fail "$object is not vector code"
    done
    object=$(find "$objects/billow_scalar.dir" -path '*/curve/evaluate.c.o*' ! -name '*.d')
    ! is_vector_code "$object" "$2" "$3" >/dev/null || fail "the scalar backend passes for vector code too"
}

# x86-64 saves the showcase in mid-cutscene. The arguments run another platform's billow_golden, which goes on from there.
check_save() {
    local unbroken resumed
    configure_release -DBILLOW_WERROR=ON
    quietly cmake --build --preset release --target billow_golden
    build/release/billow_golden --save >"$work/showcase.save"
    unbroken=$(build/release/billow_golden --unbroken)
    resumed=$("$@" --load <"$work/showcase.save")
    [[ $resumed == "$unbroken" ]] || fail "the showcase goes on from x86-64's save to $resumed, and not to $unbroken"
    echo "The showcase goes on from x86-64's save to the unbroken run's hash, $resumed"
}

target_gcc() {
    need_packages qemu-user
    configure_release -DBILLOW_WERROR=ON
    quietly cmake --build --preset release --target billow_golden
    build/release/billow_golden
    echo "The same program on a CPU without AVX:"
    qemu-x86_64 -cpu Nehalem build/release/billow_golden sse2
}

# With the flags of a parent project that wants speed at any price, which Billow's own must overrule.
target_clang() {
    need_packages clang
    CC=clang build_golden clang -DCMAKE_C_FLAGS='-march=native -ffp-contract=fast -ffast-math'
    "$work/clang/billow_golden"
}

target_aarch64() {
    need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user llvm-14
    build_golden aarch64 --toolchain "$PWD/cmake/toolchains/aarch64.cmake"
    local golden=(qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/aarch64/billow_golden")
    "${golden[@]}" neon
    check_save "${golden[@]}"
    check_vector_code aarch64 '\sf?(add|sub|mul|div|sqrt)\s+v[0-9]+\.(4s|2d)' '\sf(add|sub|mul|div|sqrt)\s+[sd][0-9]'
}

target_wasm() {
    need_packages clang-14 lld-14 llvm-14 wasi-libc libclang-rt-14-dev-wasm32
    command -v node >/dev/null || need_packages nodejs
    build_golden wasm --toolchain "$PWD/cmake/toolchains/wasi.cmake"
    local golden=(node --no-warnings --experimental-wasi-unstable-preview1 ci/run_wasi.mjs "$work/wasm/billow_golden")
    "${golden[@]}" wasm128
    check_save "${golden[@]}"
    check_vector_code wasm '\s([fi]32x4|[fi]64x2)\.(add|sub|mul|div|sqrt)' '\sf(32|64)\.(add|sub|mul|div|sqrt)'
}

# MSVC is not to be had here. So gcc refuses extensions of the syntax, and a search of the lines that MSVC would see
# finds the reserved words that gcc lets through, and the optional parts of C11.
target_windows() {
    need_packages gcc-mingw-w64-x86-64-win32 unifdef wine wine64
    build_golden windows --toolchain "$PWD/cmake/toolchains/mingw.cmake" -DBUILD_SHARED_LIBS=ON \
        -DCMAKE_C_FLAGS='-pedantic-errors -Wvla'
    local file seen
    local lacking='__(attribute|builtin|int128|typeof|asm|extension|auto_type|thread|alignof|atomic|sync)|_Atomic|_Complex'
    lacking+='|\[static |aligned_alloc|max_align_t|<(stdatomic|threads|complex|unistd|strings|pthread|alloca|sys/\w+)\.h>'
    find include simd src tools/scenes examples/walker.h -name '*.[ch]' ! -path 'src/import/*' | while read -r file; do
        seen=$(unifdef -x2 -k -D_MSC_VER=1930 -D_WIN32 -DBLW_SHARED -U__GNUC__ -U__clang__ "$file" |
            gcc -xc -E -fpreprocessed -dD -P -w -) # Without its comments.
        ! grep -E "$lacking" <<<"$seen" || fail "$file uses what MSVC lacks"
    done
    local wine=(env WINEPREFIX="$PWD/$work/wine" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' DISPLAY=)
    "${wine[@]}" wine "$work/windows/billow_golden.exe"
    "${wine[@]}" wineserver --wait
}

# CMake's own default for MSVC and clang-cl is Debug. There is no Windows SDK here, so this configures and no more.
target_clang_cl() {
    need_packages clang-14 lld-14 llvm-14
    local tree=$PWD/$work/clang-cl asked
    for asked in '' Debug; do
        rm -rf "$tree"
        mkdir -p "$tree"
        ln -s "$(command -v clang-14)" "$tree/clang-cl"
        configure_tree . "$tree" -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER="$tree/clang-cl" \
            -DCMAKE_AR="$(command -v llvm-lib-14)" -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
            -DBILLOW_CORE_ONLY=ON ${asked:+"-DCMAKE_BUILD_TYPE=$asked"}
        grep -x "CMAKE_BUILD_TYPE:STRING=${asked:-Release}" "$tree/CMakeCache.txt" ||
            fail "the build type under clang-cl is not ${asked:-Release}"
    done
}

target_emscripten() {
    need_packages emscripten
    quietly emcmake cmake -S . -B "$work/emscripten" -G Ninja -DBILLOW_WERROR=ON -DBILLOW_CORE_ONLY=ON \
        -DBILLOW_BUILD_GOLDEN=ON -DCMAKE_EXE_LINKER_FLAGS='-sALLOW_MEMORY_GROWTH -sSINGLE_FILE'
    # Debian keeps the linker's modules there, where only its own build of Node looks.
    NODE_PATH=/usr/share/nodejs quietly cmake --build "$work/emscripten"
    node "$work/emscripten/billow_golden.js" wasm128
}

need_packages "${core_packages[@]}"
usual=(gcc clang aarch64 wasm windows clang_cl)
(($# > 0)) || set -- "${usual[@]}"
run_steps target "${usual[*]} emscripten" "$@"
