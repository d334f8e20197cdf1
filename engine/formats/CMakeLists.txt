splitpoint_library(formats
    PUBLIC splitpoint::types
    PRIVATE splitpoint::analysis splitpoint::figures splitpoint::plan splitpoint::protocol fmt::fmt)
