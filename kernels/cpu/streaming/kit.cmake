# Highway includes this file once for each instruction set, so it cannot be part of a larger one.
set_source_files_properties(streaming/simd.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
