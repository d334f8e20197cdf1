target_link_libraries(splitpoint-cuda PRIVATE splitpoint::emulation)
