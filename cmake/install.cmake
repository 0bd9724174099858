# The install rules. What is installed refers to itself by relative paths, so the prefix can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(billow_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/billow)

# Lets an installed target in `folder` find the shared libraries.
function(billow_set_rpath target folder)
    if(BUILD_SHARED_LIBS AND NOT DEFINED CMAKE_INSTALL_RPATH)
        file(RELATIVE_PATH libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(${target} PROPERTIES INSTALL_RPATH "$<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>/${libraries}")
    endif()
endfunction()

# Installs a library as billow::<exported>, with the pkg-config file <package>.pc. A static library's users link what
# it needs themselves, whether or not they pass --static.
function(billow_install_library target exported package)
    cmake_parse_arguments(PARSE_ARGV 3 pc "" "DESCRIPTION;REQUIRES;STATIC_REQUIRES;STATIC_LIBS" "")
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${exported})
    install(TARGETS ${target} EXPORT ${package}-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${package}-targets NAMESPACE billow:: DESTINATION ${billow_package_dir})

    file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
    file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    if(BUILD_SHARED_LIBS)
        set(pc_cflags -DBLW_SHARED)
        unset(pc_STATIC_REQUIRES)
        unset(pc_STATIC_LIBS)
    endif()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${package}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

if(UNIX)
    set(billow_libm -lm)
endif()
billow_install_library(billow billow billow DESCRIPTION "${PROJECT_DESCRIPTION}" STATIC_LIBS ${billow_libm})
install(DIRECTORY include/billow TYPE INCLUDE PATTERN import.h EXCLUDE)
install(FILES LICENSE TYPE DOC)

if(TARGET billow_import)
    get_target_property(billow_has_meshopt billow_import BILLOW_HAS_MESHOPT)
    if(billow_has_meshopt)
        set(billow_meshopt_library -lmeshoptimizer) # It has no pkg-config file.
    endif()
    billow_install_library(billow_import import billow-import DESCRIPTION "glTF and sprite sheet importers for Billow"
                           REQUIRES "billow = ${PROJECT_VERSION}" STATIC_REQUIRES jansson
                           STATIC_LIBS ${billow_meshopt_library})
    billow_set_rpath(billow_import ${CMAKE_INSTALL_FULL_LIBDIR})
    install(FILES include/billow/import.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/billow)
    install(FILES src/import/jansson.cmake DESTINATION ${billow_package_dir})
endif()

if(TARGET billow_command)
    billow_set_rpath(billow_command ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS billow_command EXPORT billow-command-targets)
    install(EXPORT billow-command-targets NAMESPACE billow:: DESTINATION ${billow_package_dir})
endif()
install(FILES cmake/bake.cmake DESTINATION ${billow_package_dir})

configure_file(cmake/billow-config.cmake.in billow-config.cmake @ONLY)
write_basic_package_version_file(billow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/billow-config.cmake ${PROJECT_BINARY_DIR}/billow-config-version.cmake
        DESTINATION ${billow_package_dir})
