find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_path(QCUSTOMPLOT_INCLUDE_DIR qcustomplot.h REQUIRED)

splitpoint_library(plots QT
    PUBLIC splitpoint::types splitpoint::profile splitpoint::tables Qt6::Widgets
    PRIVATE splitpoint::analysis splitpoint::metrics splitpoint::formats splitpoint::plan splitpoint::whatif
            ${QCUSTOMPLOT_LIBRARY} Qt6::PrintSupport Qt6::Svg fmt::fmt)
target_include_directories(splitpoint_plots SYSTEM PRIVATE ${QCUSTOMPLOT_INCLUDE_DIR})
target_compile_definitions(splitpoint_plots PRIVATE QCUSTOMPLOT_USE_LIBRARY)
qt_add_resources(splitpoint_plots script PREFIX /plots FILES figure.py)
