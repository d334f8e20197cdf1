splitpoint_library(session
    PUBLIC splitpoint::types splitpoint::db Threads::Threads
    PRIVATE splitpoint::analysis splitpoint::formats splitpoint::matrices splitpoint::plan splitpoint::protocol
        fmt::fmt)
