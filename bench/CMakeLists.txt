# *.cpp and */*.cpp register engines. */plain*.c are the baselines, built as fast as the compiler can make them.
# */acl*.cpp, */ozz*.cpp, */nvcloth*.cpp and */bullet*.cpp are built only where that peer is found.
enable_language(CXX)
find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp */*.c)
list(FILTER sources EXCLUDE REGEX "/(acl|ozz|nvcloth|bullet|openmp)[^/]*\\.cpp$")
add_executable(billow_bench ${sources})
billow_set_flags(billow_bench)
set_target_properties(billow_bench PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON)
target_include_directories(billow_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(billow_bench PRIVATE billow_scenes billow_game benchmark::benchmark)
set_property(SOURCE runner.cpp PROPERTY COMPILE_DEFINITIONS
    $<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.8>:BENCHMARK_TAKES_UNITS>
    $<$<VERSION_GREATER_EQUAL:${benchmark_VERSION},1.9.4>:BENCHMARK_WARNS_OF_ASLR>)

file(GLOB baselines CONFIGURE_DEPENDS */plain*.c)
set_source_files_properties(${baselines} PROPERTIES COMPILE_OPTIONS "-O3;-march=native;-ffp-contract=fast")

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    target_sources(billow_bench PRIVATE threads/openmp.cpp ${PROJECT_SOURCE_DIR}/examples/threads/world.c)
    target_link_libraries(billow_bench PRIVATE OpenMP::OpenMP_CXX)
endif()

file(GLOB peers CONFIGURE_DEPENDS peers/*.cmake)
foreach(peer ${peers})
    include(${peer})
endforeach()
