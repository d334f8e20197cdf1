add_library(splitpoint_simulation STATIC simulation.cpp)
target_link_libraries(splitpoint_simulation PUBLIC splitpoint::analysis)

add_executable(bench-verdicts main.cpp)
target_link_libraries(bench-verdicts PRIVATE splitpoint_simulation fmt::fmt)
