splitpoint_library(report QT
    PUBLIC splitpoint::types Qt6::Core
    PRIVATE splitpoint::analysis splitpoint::metrics splitpoint::formats splitpoint::tables splitpoint::plan
            splitpoint::overview_view splitpoint::plots splitpoint::profile fmt::fmt)
