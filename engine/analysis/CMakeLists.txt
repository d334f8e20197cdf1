find_package(Boost REQUIRED)
splitpoint_library(analysis PUBLIC splitpoint::types PRIVATE Boost::headers fmt::fmt)
