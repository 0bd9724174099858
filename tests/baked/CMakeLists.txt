# v1/ holds files of the format's first version. They are never written again, and every release must load them.
target_compile_definitions(billow_test_support PRIVATE TEST_BAKED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
billow_add_tests(baked)
