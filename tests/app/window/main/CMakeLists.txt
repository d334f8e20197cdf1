splitpoint_tests(window WINDOW
    LINK splitpoint::analysis splitpoint::db splitpoint::formats splitpoint::machines splitpoint::notebook splitpoint::protocol
         splitpoint::programs splitpoint::report splitpoint::window
    NEEDS splitpoint splitpoint-worker splitpoint-backends splitpoint-preload test-exec-program)
