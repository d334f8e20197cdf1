splitpoint_library(loader PUBLIC splitpoint::kernels PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
