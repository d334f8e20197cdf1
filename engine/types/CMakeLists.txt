splitpoint_library(types PRIVATE fmt::fmt)
target_compile_definitions(splitpoint_types PRIVATE SPLITPOINT_VERSION="${PROJECT_VERSION}")
