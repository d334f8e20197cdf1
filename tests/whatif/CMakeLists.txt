splitpoint_tests(whatif
    LINK splitpoint::figures splitpoint::formats splitpoint::import splitpoint::plan splitpoint::whatif)
