splitpoint_library(matrices HOT PUBLIC splitpoint::types splitpoint::kernels PRIVATE fmt::fmt)
