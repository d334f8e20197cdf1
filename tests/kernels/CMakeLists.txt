splitpoint_tests(kernels LINK splitpoint::loader fmt::fmt ${CMAKE_DL_LIBS} NEEDS splitpoint-backends)
# No machine that runs the tests need have a PCIe card, so the reader is tried on a folder made for it.
target_sources(test-kernels PRIVATE ${PROJECT_SOURCE_DIR}/kernels/opencl/pcie_link.cpp)
# The serial reference loops over matrix elements.
set_source_files_properties(problem.cpp PROPERTIES COMPILE_OPTIONS -O2)
