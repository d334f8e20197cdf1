if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_tests(report WINDOW LINK splitpoint::report)
