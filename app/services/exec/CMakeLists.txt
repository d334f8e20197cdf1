splitpoint_library(exec
    PUBLIC splitpoint::types splitpoint::db splitpoint::policy splitpoint::profile splitpoint::tables splitpoint::whatif
    PRIVATE splitpoint::analysis splitpoint::bundle splitpoint::formats splitpoint::plan splitpoint::protocol splitpoint::queue
        splitpoint::session splitpoint::statistics fmt::fmt)
