# Each example is also a test: it exits with 0 if all went well.
function(billow_add_example name)
    add_executable(example_${name} ${ARGN})
    billow_set_flags(example_${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(example_${name} PRIVATE billow::billow $<$<BOOL:${UNIX}>:m>)
    add_test(NAME examples/${name} COMMAND example_${name})
endfunction()

# The files in this folder need only the core library.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
    cmake_path(GET source STEM name)
    billow_add_example(${name} ${source})
endforeach()

# A page's first example, as it stands there, and the line that it must print.
function(billow_add_page_example name page output)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
    file(READ ${PROJECT_SOURCE_DIR}/${page} text)
    string(REGEX MATCH "```c\n([^`]*)```" text "${text}")
    file(GENERATE OUTPUT ${name}.c CONTENT "${CMAKE_MATCH_1}")
    billow_add_example(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

billow_add_page_example(readme README.md "50\\.0")
billow_add_page_example(save_game docs/saving.md "1, then 3")

if(TARGET billow::command AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(baked)
endif()

find_package(OpenMP QUIET COMPONENTS C)
if(OpenMP_C_FOUND)
    billow_add_example(jobs threads/jobs.c threads/world.c)
    target_link_libraries(example_jobs PRIVATE OpenMP::OpenMP_C)
endif()

find_package(SDL2 2.0.18 QUIET CONFIG)
if(SDL2_FOUND)
    billow_add_example(drag_cloth window/drag_cloth.c)
    target_link_libraries(example_drag_cloth PRIVATE SDL2::SDL2)
    set_tests_properties(examples/drag_cloth PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=dummy;DRAG_CLOTH_FRAMES=3")
endif()
