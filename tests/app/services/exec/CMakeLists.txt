splitpoint_tests(exec LINK splitpoint::exec splitpoint::offload splitpoint::analysis splitpoint::simulated_gpu
    NEEDS splitpoint-cli splitpoint-worker splitpoint-preload)
target_sources(test-exec PRIVATE ../../cli/terminal.cpp)
configure_file(numpy_program.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test-exec-numpy COPYONLY)

# Both are run under the preloaded library, which a sanitizer's run time would have to precede.
add_library(test-exec-library SHARED mock/library.cpp)
add_executable(test-exec-program mock/program.cpp)
target_link_libraries(test-exec-program PRIVATE test-exec-library)
foreach(target test-exec-library test-exec-program)
    target_link_libraries(${target} PRIVATE Threads::Threads)
    target_compile_options(${target} PRIVATE -fno-sanitize=all -fno-inline -fno-optimize-sibling-calls)
    target_link_options(${target} PRIVATE -fno-sanitize=all)
endforeach()
add_dependencies(test-exec test-exec-program)
