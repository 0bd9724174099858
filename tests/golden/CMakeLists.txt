# It needs no test library, so that it builds for every platform.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(billow_golden ${sources})
billow_set_flags(billow_golden)
target_link_libraries(billow_golden PRIVATE billow_scenes)
add_test(NAME golden/hashes COMMAND billow_golden)

# After a change that is meant to change the bits.
add_custom_target(rewrite_golden_hashes
    COMMAND billow_golden --print > new_hashes.inc
    COMMAND ${CMAKE_COMMAND} -E copy_if_different new_hashes.inc ${CMAKE_CURRENT_SOURCE_DIR}/hashes.inc)
