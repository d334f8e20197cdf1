if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_tests(plots WINDOW LINK splitpoint::plots)
