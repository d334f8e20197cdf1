splitpoint_library(formats PUBLIC splitpoint::types PRIVATE fmt::fmt)
