splitpoint_library(presets PUBLIC splitpoint::types PRIVATE splitpoint::protocol splitpoint::plan fmt::fmt)
