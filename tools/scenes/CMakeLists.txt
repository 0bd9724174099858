# The scenes that the command, the tests and the benchmarks share. They use the public API, and the library's
# portable maths so that their hashes are the same everywhere.
file(GLOB sources CONFIGURE_DEPENDS *.c)
file(GLOB scenes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_scene.c)
list(TRANSFORM scenes REPLACE "(.+)\\.c" "SCENE(\\1)\n")
list(JOIN scenes "" scenes)
file(CONFIGURE OUTPUT scene_list.inc CONTENT "${scenes}")
add_library(billow_scenes STATIC ${sources} $<$<BOOL:${BUILD_SHARED_LIBS}>:${PROJECT_SOURCE_DIR}/src/core/maths.c>)
billow_set_flags(billow_scenes)
target_include_directories(billow_scenes PUBLIC ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(billow_scenes PUBLIC billow::billow $<$<BOOL:${UNIX}>:m>)
