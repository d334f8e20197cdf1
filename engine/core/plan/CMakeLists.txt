splitpoint_library(plan PUBLIC splitpoint::text PRIVATE splitpoint::kernels fmt::fmt)

file(GLOB kind_sources CONFIGURE_DEPENDS workloads/*.cpp workloads/*.hpp)
target_sources(splitpoint_plan PRIVATE ${kind_sources})
