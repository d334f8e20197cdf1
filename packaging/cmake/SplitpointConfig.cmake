# For find_package(Splitpoint): the C library, as the target Splitpoint::splitpoint.

if(NOT TARGET Splitpoint::splitpoint)
    # By its real path, as /lib may be a link to /usr/lib, and there is no /include.
    get_filename_component(_splitpoint_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
    get_filename_component(_splitpoint_prefix "${_splitpoint_folder}/../../.." ABSOLUTE)
    add_library(Splitpoint::splitpoint SHARED IMPORTED)
    set_target_properties(Splitpoint::splitpoint PROPERTIES
        IMPORTED_LOCATION "${_splitpoint_prefix}/lib/splitpoint/libsplitpoint.so.1"
        IMPORTED_SONAME libsplitpoint.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${_splitpoint_prefix}/include")
    unset(_splitpoint_folder)
    unset(_splitpoint_prefix)
endif()
