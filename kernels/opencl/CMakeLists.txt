find_package(OpenCL REQUIRED)
pkg_check_modules(CLBLAST REQUIRED IMPORTED_TARGET clblast)
splitpoint_backend(opencl PkgConfig::CLBLAST OpenCL::OpenCL fmt::fmt)
target_compile_definitions(splitpoint-opencl PRIVATE CL_TARGET_OPENCL_VERSION=120)
