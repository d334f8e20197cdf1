splitpoint_library(offload HOT PUBLIC splitpoint::ops PRIVATE splitpoint::plan fmt::fmt ${CMAKE_DL_LIBS})
file(GLOB operation_sources CONFIGURE_DEPENDS operations/*.cpp operations/*.hpp)
target_sources(splitpoint_offload PRIVATE ${operation_sources})

# For what is loaded into users' programs, which exports only what the folder's exports.map lists.
function(splitpoint_guest name type folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
    add_library(${name} ${type} ${sources})
    set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed LINKER:--version-script=${exports})
endfunction()

# libsplitpoint.so.1. It keeps threads, so it is never unloaded.
splitpoint_guest(splitpoint-library SHARED api)
add_library(splitpoint::library ALIAS splitpoint-library)
set_target_properties(splitpoint-library PROPERTIES OUTPUT_NAME splitpoint SOVERSION 1)
target_include_directories(splitpoint-library INTERFACE api/include)
target_compile_definitions(splitpoint-library PRIVATE
    "SPLITPOINT_BUILT_VERSION=(10000*${PROJECT_VERSION_MAJOR}+100*${PROJECT_VERSION_MINOR}+${PROJECT_VERSION_PATCH})")
target_link_libraries(splitpoint-library PRIVATE
    splitpoint::offload splitpoint::policy splitpoint::plan fmt::fmt ${CMAKE_DL_LIBS})
target_link_options(splitpoint-library PRIVATE LINKER:-z,nodelete)
add_dependencies(splitpoint-library splitpoint-backends)

# Every process of the program loads this one and every call passes it, so it needs only the C library.
splitpoint_guest(splitpoint-preload MODULE preload)
set_target_properties(splitpoint-preload PROPERTIES PREFIX "")
target_compile_options(splitpoint-preload PRIVATE
    -O3 -fno-exceptions -fno-sanitize=all -ftls-model=initial-exec -fno-semantic-interposition -U_GLIBCXX_ASSERTIONS)
target_link_options(splitpoint-preload PRIVATE -fno-sanitize=all)
target_link_libraries(splitpoint-preload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(splitpoint-preload splitpoint-library)
include(entries.cmake)
target_include_directories(splitpoint-preload PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
