# SIMDe and xxHash are used as headers only.
find_path(BILLOW_SIMDE_DIR simde/x86/avx2.h REQUIRED)
find_path(BILLOW_XXHASH_DIR xxhash.h REQUIRED)
