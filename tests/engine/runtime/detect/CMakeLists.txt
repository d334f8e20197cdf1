splitpoint_tests(detect LINK splitpoint::detect ${CMAKE_DL_LIBS} NEEDS splitpoint-backends)
# So that the OpenCL module finds the tests' clGetDeviceInfo before the driver's.
set_target_properties(test-detect PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(test-detect PRIVATE CL_TARGET_OPENCL_VERSION=120)

add_library(test-stale-backend MODULE stale/backend.cpp)
set_target_properties(test-stale-backend PROPERTIES PREFIX "")
add_dependencies(test-detect test-stale-backend)

# Two builds of OpenBLAS, each in a folder of its own for LD_LIBRARY_PATH.
find_package(OpenMP QUIET COMPONENTS CXX)
set(builds serial)
if(OpenMP_FOUND)
    list(APPEND builds openmp)
endif()
set(uncalled cblas_sgemm cblas_sgemv cblas_dgemv cblas_dasum cblas_dscal cblas_cgemm cblas_zgemm cblas_cherk cblas_zherk
    dgeev_ dgetc2_ dgesc2_ ssyevd_ dsyevd_ cheevd_ zheevd_)
foreach(type s d c z)
    list(APPEND uncalled cblas_${type}syrk cblas_${type}trsm ${type}potrf_ ${type}getrf_ ${type}laswp_ ${type}geqrf_
        ${type}gesdd_)
endforeach()
list(TRANSFORM uncalled REPLACE "(.+)" "LINKER:--defsym=\\1=never_called")
foreach(build IN LISTS builds)
    add_library(test-${build}-blas MODULE mock_blas/openblas.cpp)
    set_target_properties(test-${build}-blas PROPERTIES OUTPUT_NAME openblas SUFFIX .so.0
        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${build})
    target_link_options(test-${build}-blas PRIVATE ${uncalled})
    target_link_libraries(test-${build}-blas PRIVATE $<$<STREQUAL:${build},openmp>:OpenMP::OpenMP_CXX>)
    add_dependencies(test-detect test-${build}-blas)
endforeach()
target_compile_definitions(test-detect PRIVATE MOCK_BLAS_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
