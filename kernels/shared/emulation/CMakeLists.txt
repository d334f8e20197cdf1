splitpoint_library(emulation PUBLIC splitpoint::kernels)
