splitpoint_tests(operations LINK splitpoint::offload splitpoint::test_rig NEEDS splitpoint-backends)
