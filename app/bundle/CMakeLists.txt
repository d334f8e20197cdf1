splitpoint_library(bundle)
