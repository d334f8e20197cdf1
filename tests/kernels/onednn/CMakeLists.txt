splitpoint_tests(onednn LINK splitpoint::kernels ${CMAKE_DL_LIBS})
# The CPU module calls oneDNN only on AMX or VNNI. These tests do so on any CPU.
set(kit ${PROJECT_SOURCE_DIR}/kernels/cpu/emulation)
target_sources(test-onednn PRIVATE ${kit}/onednn.cpp ${kit}/units.cpp)
target_include_directories(test-onednn SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
