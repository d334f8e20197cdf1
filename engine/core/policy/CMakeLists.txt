splitpoint_library(policy PUBLIC splitpoint::types PRIVATE splitpoint::plan splitpoint::protocol fmt::fmt)
