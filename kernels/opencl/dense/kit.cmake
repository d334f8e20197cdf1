# The kernels' text goes into the module, to be compiled for each device at run time.
set(dense_files ${PROJECT_SOURCE_DIR}/kernels/shared/dense/walk.h ${PROJECT_SOURCE_DIR}/kernels/shared/dense/moves.cl
    ${PROJECT_SOURCE_DIR}/kernels/shared/dense/reflectors.cl ${CMAKE_CURRENT_LIST_DIR}/numbers.cl
    ${CMAKE_CURRENT_LIST_DIR}/algebra.cl ${CMAKE_CURRENT_LIST_DIR}/householder.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dense_files})
set(dense_text "")
foreach(file IN LISTS dense_files)
    file(READ ${file} text)
    string(APPEND dense_text "${text}")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/dense/dense_kernels.inc CONTENT "R\"cl(@dense_text@)cl\"\n" @ONLY)
target_include_directories(splitpoint-opencl PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/dense)
