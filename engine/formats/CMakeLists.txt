splitpoint_library(formats
    PUBLIC splitpoint::types
    PRIVATE splitpoint::analysis splitpoint::plan splitpoint::protocol fmt::fmt)
