# Hopper's matrix instructions exist for one architecture alone, so their file is compiled apart.
set(hopper_source ${CMAKE_CURRENT_LIST_DIR}/hopper.cu)
get_target_property(module_sources splitpoint-cuda SOURCES)
list(REMOVE_ITEM module_sources ${hopper_source})
set_target_properties(splitpoint-cuda PROPERTIES SOURCES "${module_sources}")
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.0)
    add_library(splitpoint_hopper_probes OBJECT ${hopper_source})
    set_target_properties(splitpoint_hopper_probes PROPERTIES
        CUDA_ARCHITECTURES OFF CUDA_STANDARD 17 CUDA_RUNTIME_LIBRARY None)
    target_compile_options(splitpoint_hopper_probes PRIVATE -gencode=arch=compute_90a,code=sm_90a)
    target_sources(splitpoint-cuda PRIVATE $<TARGET_OBJECTS:splitpoint_hopper_probes>)
    target_compile_definitions(splitpoint-cuda PRIVATE SPLITPOINT_HOPPER_PROBES)
endif()
