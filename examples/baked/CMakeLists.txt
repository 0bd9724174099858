# The command bakes the character as part of the build, and the game links only the core library.
billow_bake(example_baked_assets FILES ../import/arm.gltf TOLERANCE 0.0001 SHELL 0.05)

add_executable(example_baked_crowd baked_crowd.c)
add_dependencies(example_baked_crowd example_baked_assets)
billow_set_flags(example_baked_crowd)
set_target_properties(example_baked_crowd PROPERTIES
    OUTPUT_NAME baked_crowd RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
target_link_libraries(example_baked_crowd PRIVATE billow::billow)

add_test(NAME examples/baked_crowd COMMAND example_baked_crowd ${CMAKE_CURRENT_BINARY_DIR}/arm.blw)
# A quarter of a second in, the arm has turned by 45 degrees.
set_tests_properties(examples/baked_crowd PROPERTIES PASS_REGULAR_EXPRESSION "0.25 s: [^\n]*0.71, 0.71")
