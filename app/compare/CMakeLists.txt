if(NOT SPLITPOINT_WINDOW)
    return()
endif()
splitpoint_library(compare QT PUBLIC splitpoint::types Qt6::Widgets)
