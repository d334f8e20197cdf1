if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_library(report PUBLIC splitpoint::types Qt6::Core)
