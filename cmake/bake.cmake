# billow_bake(<target> FILES <file>... [TOLERANCE <distance>] [SHELL <distance>] [OUTPUT_DIRECTORY <folder>]
#             [DEPENDS <file>...])
#
# Adds a target, built by default, that bakes each glTF or sheet to <folder>/<name>.blw whenever the file changes. The
# folder is the present binary one unless it is given. DEPENDS lists what the files refer to; <name>.bin beside a file
# is found by itself. Set BILLOW_COMMAND to use another `billow`, as a cross build must.
function(billow_bake target)
    cmake_parse_arguments(PARSE_ARGV 1 bake "" "TOLERANCE;SHELL;OUTPUT_DIRECTORY" "FILES;DEPENDS")
    if(NOT bake_FILES OR bake_UNPARSED_ARGUMENTS OR bake_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Call it as billow_bake(<target> FILES <file>... [TOLERANCE <distance>] "
                            "[SHELL <distance>] [OUTPUT_DIRECTORY <folder>] [DEPENDS <file>...])")
    endif()
    if(BILLOW_COMMAND)
        find_program(command NAMES ${BILLOW_COMMAND} REQUIRED NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
    elseif(TARGET billow::command AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
        set(command billow::command)
    else()
        message(FATAL_ERROR "billow_bake needs a billow command that runs here. Build Billow with BILLOW_BUILD_CLI, "
                            "or set BILLOW_COMMAND to its path.")
    endif()

    set(folder "${bake_OUTPUT_DIRECTORY}")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
    set(options "")
    if(DEFINED bake_TOLERANCE)
        set(options --tolerance ${bake_TOLERANCE})
    endif()
    if(DEFINED bake_SHELL)
        list(APPEND options --shell ${bake_SHELL})
    endif()
    set(outputs "")
    foreach(source IN LISTS bake_FILES)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM LAST_ONLY name)
        cmake_path(APPEND folder "${name}.blw" OUTPUT_VARIABLE output)
        if(output IN_LIST outputs)
            message(FATAL_ERROR "billow_bake: two files would both become ${output}")
        endif()
        list(APPEND outputs "${output}")
        cmake_path(REPLACE_EXTENSION source LAST_ONLY bin OUTPUT_VARIABLE buffer)
        if(NOT EXISTS "${buffer}")
            set(buffer "")
        endif()
        add_custom_command(OUTPUT "${output}"
            COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
            COMMAND ${command} bake "${source}" -o "${output}" ${options}
            DEPENDS "${source}" ${buffer} ${bake_DEPENDS} ${command}
            COMMENT "Baking ${name}.blw" VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()
