# A library, so that tests and benchmarks can construct the window.
splitpoint_library(window QT
    PUBLIC splitpoint::experiment splitpoint::overview_view
    PRIVATE splitpoint::bundle splitpoint::db splitpoint::formats splitpoint::hardware splitpoint::help
            splitpoint::machines splitpoint::notebook splitpoint::plan splitpoint::programs splitpoint::queue_panel splitpoint::report
            splitpoint::selection)
set(icon ${PROJECT_SOURCE_DIR}/resources/icons/splitpoint.svg)
set_source_files_properties(${icon} PROPERTIES QT_RESOURCE_ALIAS splitpoint.svg)
qt_add_resources(splitpoint_window icons PREFIX /icons FILES ${icon})

add_executable(splitpoint program/main.cpp)
target_link_libraries(splitpoint PRIVATE splitpoint::window)
