if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_library(notebook QT PUBLIC splitpoint::db Qt6::Widgets)
