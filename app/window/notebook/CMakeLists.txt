splitpoint_library(notebook QT
    PUBLIC splitpoint::db Qt6::Widgets
    PRIVATE splitpoint::analysis splitpoint::compare splitpoint::formats splitpoint::hardware splitpoint::importing
        splitpoint::plan splitpoint::plots splitpoint::profile splitpoint::report splitpoint::selection splitpoint::session splitpoint::experiment)
