splitpoint_library(overview_view QT
    PUBLIC splitpoint::overview_chart splitpoint::plots splitpoint::widgets
    PRIVATE splitpoint::plan fmt::fmt)
