splitpoint_library(session PUBLIC splitpoint::types)
