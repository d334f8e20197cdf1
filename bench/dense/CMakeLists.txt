add_executable(bench-dense main.cpp ../engine/lab.cpp)
target_link_libraries(bench-dense PRIVATE splitpoint::measure splitpoint::analysis splitpoint::plan fmt::fmt)
add_dependencies(bench-dense splitpoint-backends)
