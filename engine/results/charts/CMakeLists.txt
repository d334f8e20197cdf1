splitpoint_library(charts
    PUBLIC splitpoint::types splitpoint::profile splitpoint::tables
    PRIVATE splitpoint::analysis splitpoint::metrics splitpoint::plan splitpoint::protocol splitpoint::whatif fmt::fmt)

# The pattern of the matplotlib script becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS figure.py)
file(READ figure.py script)
file(CONFIGURE OUTPUT figure.inc CONTENT "R\"python(@script@)python\"" @ONLY)
target_include_directories(splitpoint_charts PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

splitpoint_add_subfolders()
