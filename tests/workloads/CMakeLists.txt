splitpoint_tests(workloads LINK splitpoint::workloads NEEDS splitpoint-backends)
set_source_files_properties(fake_gpu.cpp PROPERTIES COMPILE_OPTIONS -O2)
