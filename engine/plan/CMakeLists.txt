splitpoint_library(plan PUBLIC splitpoint::types PRIVATE fmt::fmt)
