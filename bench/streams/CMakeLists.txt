add_executable(bench-streams main.cpp ../engine/lab.cpp)
target_link_libraries(bench-streams PRIVATE splitpoint::measure splitpoint::analysis splitpoint::plan fmt::fmt)
add_dependencies(bench-streams splitpoint-backends)
