splitpoint_library(probe HOT PUBLIC splitpoint::execute splitpoint::figures splitpoint::loader
    PRIVATE splitpoint::plan fmt::fmt)
