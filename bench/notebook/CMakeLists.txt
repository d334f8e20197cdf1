if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_folder_sources(sources)
add_executable(bench-notebook ${sources})
target_link_libraries(bench-notebook PRIVATE
    splitpoint::window splitpoint::notebook splitpoint::analysis splitpoint::formats splitpoint::import
    splitpoint::session splitpoint::bundle fmt::fmt)
add_dependencies(bench-notebook splitpoint-worker)
