find_package(CLI11 REQUIRED)

splitpoint_folder_sources(sources)
add_executable(splitpoint-cli ${sources})
target_link_libraries(splitpoint-cli PRIVATE
    splitpoint::overview_chart
    splitpoint::analysis splitpoint::metrics splitpoint::formats splitpoint::import splitpoint::plan splitpoint::presets
    splitpoint::exec splitpoint::kernels splitpoint::protocol splitpoint::queue splitpoint::session splitpoint::whatif
    splitpoint::overview splitpoint::profile splitpoint::selection splitpoint::system splitpoint::tables CLI11::CLI11 fmt::fmt)
