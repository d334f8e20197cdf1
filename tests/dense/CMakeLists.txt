splitpoint_tests(dense LINK splitpoint::workloads splitpoint::plan splitpoint::matrices NEEDS splitpoint-backends)
