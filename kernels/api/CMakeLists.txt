splitpoint_library(kernels PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
