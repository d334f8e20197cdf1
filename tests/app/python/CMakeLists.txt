# One CTest entry, python/x, for each x_test.py. packaging/test installs packaging/test-wheels.txt for them.
if(NOT TARGET splitpoint-python)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.py)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" suite ${stem})
    add_test(NAME python/${suite} COMMAND Python::Interpreter -X pycache_prefix=${CMAKE_CURRENT_BINARY_DIR}/bytecode
        -m pytest -p no:cacheprovider ${source})
    set_tests_properties(python/${suite} PROPERTIES TIMEOUT 600
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_BINARY_DIR}/wheels"
        SKIP_REGULAR_EXPRESSION "No module named pytest|= [0-9]+ skipped in ")
endforeach()
