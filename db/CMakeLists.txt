splitpoint_library(db PUBLIC splitpoint::types)
