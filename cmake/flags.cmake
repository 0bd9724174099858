# The flags of Billow's own targets. None of them reaches a user's code.
function(billow_set_flags target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<BOOL:${BILLOW_WERROR}>:/WX>)
    else()
        # A fused or reordered operation would change the bits, whatever flags a parent project sets.
        target_compile_options(${target} PRIVATE
            -fno-fast-math -ffp-contract=off -fno-math-errno
            -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${BILLOW_WERROR}>:-Werror>)
    endif()
endfunction()
