if(NOT TARGET billow_import)
    return()
endif()
billow_add_tests(import billow::import)

get_target_property(has_meshopt billow_import BILLOW_HAS_MESHOPT)
if(has_meshopt)
    find_package(meshoptimizer CONFIG REQUIRED)
    target_compile_definitions(import_test_meshopt PRIVATE BLWI_HAS_MESHOPT)
    target_link_libraries(import_test_meshopt PRIVATE meshoptimizer::meshoptimizer)
endif()

# Pashto's decimal point takes two bytes, and Jansson aborts on it. The test skips where the locale cannot be made.
find_program(BILLOW_LOCALEDEF localedef)
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(BILLOW_LOCALEDEF AND NOT EXISTS ${locales})
    file(MAKE_DIRECTORY ${locales})
    foreach(point 002C 066B)
        file(WRITE ${locales}/${point}.txt
             "LC_NUMERIC\ndecimal_point \"<U${point}>\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n")
        execute_process(COMMAND ${BILLOW_LOCALEDEF} --force -i ${locales}/${point}.txt
                                -f ${CMAKE_CURRENT_SOURCE_DIR}/points.charmap ${locales}/point_${point}
                        OUTPUT_QUIET ERROR_QUIET)
    endforeach()
endif()
set_tests_properties(import/files PROPERTIES ENVIRONMENT LOCPATH=${locales})
