# SIMDe and xxHash are used as headers only. They come from the system, or else are fetched at a pinned tag. A user
# who has them elsewhere sets BILLOW_SIMDE_DIR and BILLOW_XXHASH_DIR.
include(FetchContent)

# Sets billow_<name>_include to a folder that holds `header`.
function(billow_find_headers name header repository tag)
    string(TOUPPER BILLOW_${name}_DIR setting)
    # Headers alone suit any target, so a cross build may use the host's.
    find_path(${setting} ${header} PATHS /usr/local/include /usr/include CMAKE_FIND_ROOT_PATH_BOTH
              DOC "The folder that holds ${header}")
    set(folder ${${setting}})
    if(NOT folder)
        message(STATUS "Billow: ${header} is not installed, so ${tag} is fetched from ${repository}")
        # SOURCE_SUBDIR names no folder, so that the dependency's own build is not added.
        FetchContent_Declare(billow_${name}
            GIT_REPOSITORY ${repository} GIT_TAG ${tag} GIT_SHALLOW ON GIT_SUBMODULES "" SOURCE_SUBDIR headers-only)
        FetchContent_MakeAvailable(billow_${name})
        set(folder ${billow_${name}_SOURCE_DIR})
    elseif(CMAKE_CROSSCOMPILING)
        # The folder may also hold the host's C library, which would hide the target's.
        string(REGEX REPLACE "/.*" "" entry ${header})
        file(COPY ${folder}/${entry} DESTINATION ${PROJECT_BINARY_DIR}/dependencies FOLLOW_SYMLINK_CHAIN)
        set(folder ${PROJECT_BINARY_DIR}/dependencies)
    endif()
    set(billow_${name}_include ${folder} PARENT_SCOPE)
endfunction()

billow_find_headers(simde simde/x86/avx2.h https://github.com/simd-everywhere/simde.git v0.8.2)
billow_find_headers(xxhash xxhash.h https://github.com/Cyan4973/xxHash.git v0.8.2)
