# The core library: the kernels once a tier, and the scalar code around them. Each area lists its own sources.

# A minor release may append fields to descs, which keeps source working but not binaries.
set(billow_abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

add_library(billow)
add_library(billow::billow ALIAS billow)
billow_set_flags(billow)
set_target_properties(billow PROPERTIES
    POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${billow_abi_version})
target_include_directories(billow
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_include_directories(billow SYSTEM PRIVATE ${billow_xxhash_include})
target_compile_definitions(billow PRIVATE BLW_BUILDING_CORE)
if(BUILD_SHARED_LIBS)
    target_compile_definitions(billow PUBLIC BLW_SHARED)
endif()
if(UNIX)
    target_link_libraries(billow PRIVATE m)
endif()

function(billow_add_tier tier)
    string(TOUPPER ${tier} upper)
    add_library(billow_${tier} OBJECT)
    billow_set_flags(billow_${tier})
    set_target_properties(billow_${tier} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(billow_${tier} PRIVATE ${PROJECT_SOURCE_DIR})
    target_include_directories(billow_${tier} SYSTEM PRIVATE ${billow_simde_include})
    target_compile_definitions(billow_${tier} PRIVATE BLWI_BUILD_${upper})
    target_compile_options(billow_${tier} PRIVATE ${ARGN})
    target_sources(billow PRIVATE $<TARGET_OBJECTS:billow_${tier}>)
endfunction()

if(MSVC)
    set(billow_avx2_flags /arch:AVX2)
    set(billow_avx512_flags /arch:AVX512)
else()
    set(billow_avx2_flags -mavx2 -mbmi -mbmi2)
    set(billow_avx512_flags ${billow_avx2_flags} -mavx512f -mavx512dq -mavx512bw -mavx512vl)
    # The reference stays one lane wide.
    set(billow_scalar_flags -fno-tree-vectorize -fno-tree-slp-vectorize)
endif()
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # On Windows, gcc spills wide vectors with aligned moves to a stack that it aligns to 16 only.
    list(APPEND billow_avx2_flags -Wa,-muse-unaligned-vector-move)
    list(APPEND billow_avx512_flags -Wa,-muse-unaligned-vector-move)
endif()
if(APPLE AND "x86_64" IN_LIST CMAKE_OSX_ARCHITECTURES)
    # A universal build compiles each file for every architecture.
    list(TRANSFORM billow_avx2_flags PREPEND "SHELL:-Xarch_x86_64 ")
    list(TRANSFORM billow_avx512_flags PREPEND "SHELL:-Xarch_x86_64 ")
    set(BILLOW_TARGETS_X86_64 ON)
else()
    billow_check_target(BILLOW_TARGETS_X86_64 "(defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)")
endif()

billow_add_tier(scalar ${billow_scalar_flags})
billow_add_tier(v128)
if(BILLOW_TARGETS_X86_64)
    billow_add_tier(avx2 ${billow_avx2_flags})
    billow_add_tier(avx512 ${billow_avx512_flags})
endif()

# Adds an area's kernels to each tier up to `widest`, which is the one that its BLWI_DECLARE_KERNELS names.
function(billow_add_kernels widest)
    foreach(tier scalar v128 avx2 avx512)
        if(TARGET billow_${tier})
            target_sources(billow_${tier} PRIVATE ${ARGN})
        endif()
        if(tier STREQUAL widest)
            return()
        endif()
    endforeach()
    message(FATAL_ERROR "There is no tier ${widest}")
endfunction()

foreach(area wrap events curve sprite pose skin verlet cloth tween)
    add_subdirectory(simd/${area})
endforeach()
foreach(area core baked save ease curve clip timeline sprite sheet pose skin verlet cloth coroutine generator playback tween)
    add_subdirectory(src/${area})
endforeach()
