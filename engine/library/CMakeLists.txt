splitpoint_library(offload HOT PUBLIC splitpoint::ops PRIVATE splitpoint::plan fmt::fmt ${CMAKE_DL_LIBS})

# Both are loaded into users' programs, so each exports only what its exports.map lists.
function(splitpoint_guest name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.hpp)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
    add_library(${name} MODULE ${sources})
    set_target_properties(${name} PROPERTIES PREFIX "" LINK_DEPENDS ${exports})
    target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--as-needed LINKER:--version-script=${exports})
endfunction()

splitpoint_guest(splitpoint-offload module)
target_link_libraries(splitpoint-offload PRIVATE splitpoint::offload fmt::fmt)
add_dependencies(splitpoint-offload splitpoint-backends)

# Every process of the program loads this one and every call passes it, so it needs only the C library.
splitpoint_guest(splitpoint-preload preload)
target_compile_options(splitpoint-preload PRIVATE
    -O3 -fno-exceptions -fno-sanitize=all -ftls-model=initial-exec -fno-semantic-interposition -U_GLIBCXX_ASSERTIONS)
target_link_options(splitpoint-preload PRIVATE -fno-sanitize=all)
target_link_libraries(splitpoint-preload PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(splitpoint-preload splitpoint-offload)
include(entries.cmake)
target_include_directories(splitpoint-preload PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
