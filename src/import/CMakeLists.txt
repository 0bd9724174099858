include(${CMAKE_CURRENT_SOURCE_DIR}/jansson.cmake)
if(NOT TARGET billow::jansson)
    message(FATAL_ERROR "billow::import needs Jansson (libjansson-dev on Debian). "
                        "To build without it, set BILLOW_BUILD_IMPORT and BILLOW_BUILD_CLI to OFF.")
endif()

set(sources
    asset.c asset_create.c asset_pose.c decompose.c file.c glb.c gltf.c gltf_accessor.c gltf_animation.c gltf_channel.c
    gltf_nodes.c json_fields.c json_parse.c load.c sheet.c sheet_frames.c source.c uri.c)
if(BUILD_SHARED_LIBS)
    # A shared core exports only its API, so the helpers that are not part of it are compiled in again.
    foreach(helper array blocks context error names)
        list(APPEND sources ${PROJECT_SOURCE_DIR}/src/core/${helper}.c)
    endforeach()
endif()

add_library(billow_import ${sources})
add_library(billow::import ALIAS billow_import)
billow_set_flags(billow_import)
set_target_properties(billow_import PROPERTIES
    EXPORT_NAME import POSITION_INDEPENDENT_CODE ON VERSION ${PROJECT_VERSION} SOVERSION ${billow_abi_version})
target_include_directories(billow_import PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(billow_import PRIVATE BLW_BUILDING_IMPORT)
target_link_libraries(billow_import PUBLIC billow::billow PRIVATE billow::jansson)
if(UNIX)
    # For uselocale and realpath, and for the sizes of large files on 32-bit systems.
    target_compile_definitions(billow_import PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
    target_link_libraries(billow_import PRIVATE m)
endif()

if(BILLOW_BUILD_EXAMPLES)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/import ${PROJECT_BINARY_DIR}/examples/import)
endif()
