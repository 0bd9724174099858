# WebAssembly, from Debian's clang-14, lld-14, llvm-14, wasi-libc and libclang-rt-14-dev-wasm32.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang-14)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
# With the stack below the data, an overflow traps instead of corrupting it.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--stack-first)
