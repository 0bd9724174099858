include(CheckCSourceCompiles)

# Sets `result` to whether a preprocessor condition holds for the target. CMAKE_SYSTEM_PROCESSOR misses flags as -m32.
function(billow_check_target result condition)
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint holds;" ${result})
endfunction()

billow_check_target(BILLOW_TARGETS_X87 "defined(__i386__)")
billow_check_target(BILLOW_TARGETS_WASM "defined(__wasm__)")

# The flags of Billow's own targets. None of them reaches a user's code. A fused or reordered operation would change
# the bits, as would the x87's wide registers, so these overrule whatever a parent project sets.
function(billow_set_flags target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden
        UNITY_BUILD OFF) # Files share the names of static functions.
    target_compile_definitions(${target} PRIVATE $<$<CONFIG:Debug>:BLWI_ASSERTIONS>)
    if(MSVC)
        target_compile_options(${target} PRIVATE
            /fp:precise $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>
            /W3 $<$<BOOL:${BILLOW_WERROR}>:/WX>)
    else()
        # -fno-fast-math may turn contraction back on, and clang warns if it finds it set to fast.
        target_compile_options(${target} PRIVATE
            "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off" -fno-math-errno
            "$<$<BOOL:${BILLOW_TARGETS_X87}>:-msse2;-mfpmath=sse>"
            $<$<AND:$<BOOL:${BILLOW_TARGETS_WASM}>,$<BOOL:${BILLOW_WASM_SIMD}>>:-msimd128>
            -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${BILLOW_WERROR}>:-Werror>)
    endif()
    if(CMAKE_C_COMPILER_ID MATCHES "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
        # In C an enumerator is an int, and Billow names its whole-number constants so.
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-Wno-enum-float-conversion>)
    endif()
    if(MINGW)
        # Its isnan and isfinite convert to float in a branch that is not taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()
