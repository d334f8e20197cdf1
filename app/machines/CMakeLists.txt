if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_library(machines QT
    PUBLIC splitpoint::models Qt6::Widgets
    PRIVATE splitpoint::formats splitpoint::plan splitpoint::views)
