target_link_libraries(splitpoint-cpu PRIVATE splitpoint::emulation)
