# Highway includes this file once for each instruction set, which a unity build would do to its neighbours too.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/vectors.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
