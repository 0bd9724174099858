# All but main.c is a library, so that the tests can reach its parts.
find_package(PkgConfig REQUIRED)
pkg_check_modules(BILLOW_PICTURES REQUIRED IMPORTED_TARGET GLOBAL cairo cgif)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(billow_cli STATIC ${sources})
billow_set_flags(billow_cli)
target_compile_definitions(billow_cli PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(billow_cli PUBLIC billow_scenes billow::import PkgConfig::BILLOW_PICTURES)

add_executable(billow_command main.c)
add_executable(billow::command ALIAS billow_command)
billow_set_flags(billow_command)
set_target_properties(billow_command PROPERTIES OUTPUT_NAME billow EXPORT_NAME command)
target_link_libraries(billow_command PRIVATE billow_cli)
