# Takes the place of a release's top CMakeLists.txt, so that its examples use an installed Billow and not their own.
cmake_minimum_required(VERSION 3.21)
project(released_examples C)
enable_testing()

find_package(billow ${RELEASE} REQUIRED COMPONENTS import)

function(billow_set_flags target)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 C_EXTENSIONS OFF)
    # An appended field is allowed to draw -Wmissing-field-initializers, so there is no -Wextra.
    target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Werror)
endfunction()

add_subdirectory(examples)
add_subdirectory(examples/import)
