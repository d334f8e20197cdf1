pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
splitpoint_backend(cpu PkgConfig::OPENBLAS Threads::Threads)
# It converts matrix elements, so it is optimised in every build type.
target_compile_options(splitpoint-cpu PRIVATE -O3)
