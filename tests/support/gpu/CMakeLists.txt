splitpoint_library(simulated_gpu HOT PUBLIC splitpoint::kernels PRIVATE splitpoint::emulation)
