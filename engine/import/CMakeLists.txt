splitpoint_library(import PUBLIC splitpoint::types PRIVATE fmt::fmt)
