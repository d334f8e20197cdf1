splitpoint_library(measure PUBLIC splitpoint::workloads PRIVATE splitpoint::analysis splitpoint::plan fmt::fmt)
