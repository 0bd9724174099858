if(TARGET billow_command)
    add_compile_definitions(
        BILLOW_COMMAND="$<TARGET_FILE:billow_command>"
        FILM_COMMAND="$<TARGET_FILE:billow_film>"
        DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data"
        WORK_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
    billow_add_tests(cli billow_cli)
    add_dependencies(cli_test_helpers billow_command billow_film)
endif()
