if(NOT SPLITPOINT_WINDOW)
    return()
endif()

add_executable(bench-window main.cpp)
target_link_libraries(bench-window PRIVATE splitpoint::bundle splitpoint::window fmt::fmt)
add_dependencies(bench-window splitpoint-worker splitpoint-backends)
