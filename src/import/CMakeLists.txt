include(${CMAKE_CURRENT_SOURCE_DIR}/jansson.cmake)
if(NOT TARGET billow::jansson)
    message(FATAL_ERROR "billow::import needs Jansson (libjansson-dev on Debian). "
                        "To build without it, set BILLOW_BUILD_IMPORT and BILLOW_BUILD_CLI to OFF.")
endif()

set(sources
    accessor.c aseprite_match.c aseprite_names.c asset.c asset_bake.c asset_clips.c asset_cloth.c asset_create.c
    asset_pose.c binding.c buffer.c decompose.c file.c glb.c gltf.c gltf_accessor.c gltf_animation.c gltf_attribute.c
    gltf_buffer.c gltf_channel.c gltf_images.c gltf_indices.c gltf_influences.c gltf_material.c gltf_mesh.c
    gltf_nodes.c gltf_pointer.c gltf_track.c image.c json_fields.c json_keys.c json_parse.c keys.c load.c meshopt.c
    sheet.c sheet_animations.c sheet_clip.c sheet_frames.c sheet_runs.c sheet_slices.c sheet_tags.c source.c uri.c)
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

option(BILLOW_USE_MESHOPT "Read meshopt-compressed glTF, if libmeshoptimizer is found" ON)
if(BILLOW_USE_MESHOPT)
    find_package(meshoptimizer CONFIG QUIET)
endif()
if(BILLOW_USE_MESHOPT AND TARGET meshoptimizer::meshoptimizer)
    target_compile_definitions(billow_import PRIVATE BLWI_HAS_MESHOPT)
    target_link_libraries(billow_import PRIVATE meshoptimizer::meshoptimizer)
    set_target_properties(billow_import PROPERTIES BILLOW_HAS_MESHOPT ON)
else()
    message(STATUS "billow::import is built without libmeshoptimizer, and will refuse meshopt-compressed data")
endif()

if(UNIX)
    # For uselocale and realpath, and for the sizes of large files on 32-bit systems.
    target_compile_definitions(billow_import PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
    target_link_libraries(billow_import PRIVATE m)
endif()

if(BILLOW_BUILD_EXAMPLES)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/import ${PROJECT_BINARY_DIR}/examples/import)
endif()
