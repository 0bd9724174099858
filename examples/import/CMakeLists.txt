add_executable(example_skin_crowd skin_crowd.c)
billow_set_flags(example_skin_crowd)
set_target_properties(example_skin_crowd PROPERTIES
    OUTPUT_NAME skin_crowd RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
target_link_libraries(example_skin_crowd PRIVATE billow::import)

add_test(NAME examples/skin_crowd COMMAND example_skin_crowd ${CMAKE_CURRENT_SOURCE_DIR}/arm.gltf)
# A quarter of a second in, the arm has turned by 45 degrees.
set_tests_properties(examples/skin_crowd PROPERTIES PASS_REGULAR_EXPRESSION "0.25 s: [^\n]*0.707, 0.707")
