if(NOT SPLITPOINT_WINDOW)
    return()
endif()

splitpoint_tests(models LINK splitpoint::db splitpoint::models)
