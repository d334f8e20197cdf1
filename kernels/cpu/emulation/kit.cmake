# Only oneDNN's headers are used here. The library is loaded when a CPU can use it, and packages name its file.
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.h REQUIRED)
find_library(ONEDNN_LIBRARY dnnl REQUIRED)
target_include_directories(splitpoint-cpu SYSTEM PRIVATE ${ONEDNN_INCLUDE_DIR})
target_link_libraries(splitpoint-cpu PRIVATE splitpoint::emulation ${CMAKE_DL_LIBS})

# Highway includes these once for each instruction set. The options change no result, and let the compiler
# vectorise loops with square roots and comparisons.
set_source_files_properties(emulation/panels.cpp emulation/tiles.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
