pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
splitpoint_backend(cpu PkgConfig::OPENBLAS PkgConfig::HIGHWAY Threads::Threads)
# It loops over matrix elements, so it is optimised in every build type.
target_compile_options(splitpoint-cpu PRIVATE -O3)
