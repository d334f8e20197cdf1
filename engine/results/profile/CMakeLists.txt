splitpoint_library(profile
    PUBLIC splitpoint::types splitpoint::tables
    PRIVATE splitpoint::analysis splitpoint::plan splitpoint::protocol fmt::fmt)
