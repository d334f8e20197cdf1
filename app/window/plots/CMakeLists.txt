find_library(QCUSTOMPLOT_LIBRARY QCustomPlotQt6 REQUIRED)
find_path(QCUSTOMPLOT_INCLUDE_DIR qcustomplot.h REQUIRED)

splitpoint_library(plots QT
    PUBLIC splitpoint::charts Qt6::Widgets
    PRIVATE splitpoint::formats ${QCUSTOMPLOT_LIBRARY} Qt6::PrintSupport Qt6::Svg fmt::fmt)
target_include_directories(splitpoint_plots SYSTEM PRIVATE ${QCUSTOMPLOT_INCLUDE_DIR})
target_compile_definitions(splitpoint_plots PRIVATE QCUSTOMPLOT_USE_LIBRARY)
