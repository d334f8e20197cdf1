splitpoint_tests(detect LINK splitpoint::detect ${CMAKE_DL_LIBS} NEEDS splitpoint-backends)
# So that the OpenCL module finds the tests' clGetDeviceInfo before the driver's.
set_target_properties(test-detect PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(test-detect PRIVATE CL_TARGET_OPENCL_VERSION=120)

add_library(test-stale-backend MODULE stale/backend.cpp)
set_target_properties(test-stale-backend PROPERTIES PREFIX "")
add_dependencies(test-detect test-stale-backend)
