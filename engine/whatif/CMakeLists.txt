splitpoint_library(whatif
    PUBLIC splitpoint::types
    PRIVATE splitpoint::analysis splitpoint::figures splitpoint::formats splitpoint::plan splitpoint::protocol
            splitpoint::schedule fmt::fmt)
