splitpoint_library(formats
    PUBLIC splitpoint::types splitpoint::files
    PRIVATE splitpoint::analysis splitpoint::metrics splitpoint::overview splitpoint::plan splitpoint::protocol
            splitpoint::profile splitpoint::tables fmt::fmt)
