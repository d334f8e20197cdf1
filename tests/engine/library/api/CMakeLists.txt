splitpoint_tests(library LINK splitpoint::library splitpoint::simulated_gpu
    NEEDS splitpoint-cli splitpoint-worker splitpoint-preload)
target_sources(test-library PRIVATE ../../../app/cli/terminal.cpp)

# The example of docs/c.md, which packaging/check also builds against each package.
set(page ${PROJECT_SOURCE_DIR}/docs/c.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
string(REGEX MATCH "```c\n([^`]*)```" block "${text}")
set(example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT example.c CONTENT "@example@" @ONLY)
add_executable(test-library-example ${CMAKE_CURRENT_BINARY_DIR}/example.c)

pkg_check_modules(OPENBLAS REQUIRED openblas)
add_executable(test-library-host c/host.c)
target_link_libraries(test-library-host PRIVATE Threads::Threads m ${CMAKE_DL_LIBS})
foreach(target test-library test-library-host)
    target_include_directories(${target} SYSTEM PRIVATE ${OPENBLAS_INCLUDE_DIRS})
endforeach()

foreach(target test-library-example test-library-host)
    set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${SPLITPOINT_WERROR}>:-Werror>)
    # The library may have been built with sanitizers, whose flags only C++ gets.
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(${target} PRIVATE splitpoint::library)
    add_dependencies(test-library ${target})
endforeach()
