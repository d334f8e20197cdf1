# Run by CPack. Its own use of dpkg-shlibdeps cannot leave a file out, and the package must not depend on CUDA.

list(REMOVE_ITEM CPACK_SPLITPOINT_FILES splitpoint-cuda.so)
list(TRANSFORM CPACK_SPLITPOINT_FILES PREPEND ${CPACK_SPLITPOINT_BUILD}/bin/)

# dpkg-shlibdeps wants to be in a source package, and warns of each file that is not yet installed in one.
set(source_package ${CPACK_SPLITPOINT_BUILD}/_CPack_Packages/shlibdeps)
file(WRITE ${source_package}/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_SPLITPOINT_FILES} WORKING_DIRECTORY ${source_package}
    OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_VARIABLE complaints RESULT_VARIABLE failure)
if(failure)
    message(FATAL_ERROR "dpkg-shlibdeps, from the package dpkg-dev, failed: ${failure}\n${complaints}")
endif()
string(REPLACE "shlibs:Depends=" "" libraries "${libraries}")

# `libopenblas0` may be any of three builds, and only this one lets the CPU module bind its threads.
set(depends "${libraries}" libopenblas0-pthread ${CPACK_DEBIAN_PACKAGE_DEPENDS})
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# The CPU module loads oneDNN only to emulate. The package that holds it is named after its version.
file(REAL_PATH ${CPACK_SPLITPOINT_ONEDNN} onednn)
execute_process(COMMAND dpkg-query --search ${onednn} OUTPUT_VARIABLE owner COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "^[^:]+" owner "${owner}")
string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${owner}")
