if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_tests(importing WINDOW LINK splitpoint::importing splitpoint::analysis splitpoint::formats splitpoint::plots)
