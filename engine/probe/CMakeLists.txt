splitpoint_library(probe PUBLIC splitpoint::types splitpoint::loader)
