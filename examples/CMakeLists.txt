# Each file here is a program that needs only the core library, and a test: it exits with 0 if all went well.
file(GLOB examples CONFIGURE_DEPENDS *.c)
foreach(source ${examples})
    cmake_path(GET source STEM name)
    add_executable(example_${name} ${source})
    billow_set_flags(example_${name})
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
    target_link_libraries(example_${name} PRIVATE billow::billow $<$<BOOL:${UNIX}>:m>)
    add_test(NAME examples/${name} COMMAND example_${name})
endforeach()
