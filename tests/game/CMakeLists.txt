if(NOT TARGET billow_game)
    return()
endif()
billow_add_tests(game billow_game)
target_compile_definitions(game_test_game PRIVATE ARM_PATH="${PROJECT_SOURCE_DIR}/examples/import/arm.gltf")

if(TARGET example_game)
    add_test(NAME game/program
        COMMAND ${CMAKE_COMMAND} -DGAME=$<TARGET_FILE:example_game> -DSOURCE=${PROJECT_SOURCE_DIR}/examples/game
                -P ${CMAKE_CURRENT_SOURCE_DIR}/program.cmake)
endif()
