splitpoint_library(figures PUBLIC splitpoint::types splitpoint::analysis PRIVATE splitpoint::plan fmt::fmt)
