# Films the reference game. It is not installed.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(billow_film ${sources})
billow_set_flags(billow_film)
target_link_libraries(billow_film PRIVATE billow_cli billow_game)
target_compile_definitions(billow_film PRIVATE _XOPEN_SOURCE=700)
