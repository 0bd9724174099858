# All but main.c is a library, which the tests, the benchmarks and the film share.
file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(billow_game STATIC ${sources})
billow_set_flags(billow_game)
target_link_libraries(billow_game PUBLIC billow::import $<$<BOOL:${UNIX}>:m>)

if(BILLOW_BUILD_EXAMPLES)
    add_executable(example_game main.c)
    billow_set_flags(example_game)
    set_target_properties(example_game PROPERTIES
        OUTPUT_NAME game RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(example_game PRIVATE billow_game)
endif()
