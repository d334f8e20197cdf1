splitpoint_library(matrices HOT
    PUBLIC splitpoint::types splitpoint::kernels
    PRIVATE splitpoint::formats splitpoint::plan fmt::fmt)
