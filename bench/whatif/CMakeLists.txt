find_package(CLI11 REQUIRED)
add_executable(bench-whatif main.cpp)
target_link_libraries(bench-whatif PRIVATE
    splitpoint::analysis splitpoint::plan splitpoint::session splitpoint::whatif CLI11::CLI11 fmt::fmt)
add_dependencies(bench-whatif splitpoint-worker splitpoint-backends)
