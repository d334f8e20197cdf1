add_executable(bench-import main.cpp)
target_link_libraries(bench-import PRIVATE splitpoint::import splitpoint::formats splitpoint::analysis fmt::fmt)
