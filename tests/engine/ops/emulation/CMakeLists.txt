pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)
splitpoint_tests(emulation LINK splitpoint::test_rig splitpoint::measure PkgConfig::HIGHWAY NEEDS splitpoint-backends)
