# Defines billow::jansson if Jansson can be had. Debian's package has no CMake files, so it is also sought by name.
if(TARGET billow::jansson)
    return()
endif()

if(TARGET jansson::jansson)
    set(billow_jansson jansson::jansson)
    set(billow_jansson_includes "")
else()
    find_path(BILLOW_JANSSON_DIR jansson.h)
    find_library(BILLOW_JANSSON_LIBRARY jansson)
    if(NOT BILLOW_JANSSON_DIR OR NOT BILLOW_JANSSON_LIBRARY)
        return()
    endif()
    set(billow_jansson ${BILLOW_JANSSON_LIBRARY})
    set(billow_jansson_includes ${BILLOW_JANSSON_DIR})
endif()

add_library(billow::jansson INTERFACE IMPORTED GLOBAL)
set_target_properties(billow::jansson PROPERTIES
    INTERFACE_LINK_LIBRARIES "${billow_jansson}" INTERFACE_INCLUDE_DIRECTORIES "${billow_jansson_includes}")
