splitpoint_library(overview_chart PUBLIC splitpoint::charts splitpoint::overview PRIVATE splitpoint::plan fmt::fmt)
