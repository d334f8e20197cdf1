splitpoint_tests(emulation LINK splitpoint::test_rig NEEDS splitpoint-backends)
