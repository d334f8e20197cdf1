splitpoint_library(programs QT
    PUBLIC splitpoint::exec splitpoint::models Qt6::Widgets
    PRIVATE splitpoint::formats splitpoint::plots splitpoint::queue splitpoint::widgets fmt::fmt)
