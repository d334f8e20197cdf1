# The programs find each other and their modules beside their own real file. So all of them go into one private
# folder, and bin holds links.

include(GNUInstallDirs)
set(private_folder lib/splitpoint)

set(programs splitpoint-cli splitpoint-worker)
if(SPLITPOINT_WINDOW)
    list(APPEND programs splitpoint)
endif()
get_target_property(modules splitpoint-backends MANUALLY_ADDED_DEPENDENCIES)
list(APPEND modules splitpoint-preload)
# Only the other programs start these, so they get no link.
set(helpers splitpoint-unpack)
add_custom_target(product)
set(binaries ${programs} ${helpers} ${modules} splitpoint-library)
add_dependencies(product ${binaries})

# Libraries that were found outside the system's folders, as CUDA's are, are looked for there again.
set_target_properties(${binaries} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET splitpoint-cuda)
    set_target_properties(splitpoint-cuda PROPERTIES INSTALL_RPATH /usr/local/cuda/lib64)
endif()
install(TARGETS ${binaries}
    RUNTIME DESTINATION ${private_folder} COMPONENT programs
    LIBRARY DESTINATION ${private_folder} COMPONENT programs NAMELINK_SKIP)

cmake_path(ABSOLUTE_PATH private_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE from_bin)
cmake_path(RELATIVE_PATH from_bin BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/links)
foreach(program IN LISTS programs)
    file(CREATE_LINK ${from_bin}/${program} ${PROJECT_BINARY_DIR}/links/${program} SYMBOLIC)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/links/ TYPE BIN COMPONENT programs)

# The component `development` is what a C program is built with. Its files name each other by relative paths.
include(CMakePackageConfigHelpers)
set(development ${PROJECT_BINARY_DIR}/development)
configure_file(${CMAKE_CURRENT_LIST_DIR}/splitpoint.pc.in ${development}/pkgconfig/splitpoint.pc @ONLY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/SplitpointConfig.cmake ${development}/cmake/Splitpoint/SplitpointConfig.cmake COPYONLY)
write_basic_package_version_file(${development}/cmake/Splitpoint/SplitpointConfigVersion.cmake
    COMPATIBILITY SameMajorVersion)
foreach(name libsplitpoint.so libsplitpoint.so.1)
    file(CREATE_LINK splitpoint/libsplitpoint.so.1 ${development}/${name} SYMBOLIC)
endforeach()
install(DIRECTORY ${development}/ DESTINATION lib COMPONENT development)
install(FILES engine/library/api/include/splitpoint.h DESTINATION include COMPONENT development)

# The component `shared` is everything under share, which the portable archive takes as well.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME shared)
set(data ${CMAKE_INSTALL_DATADIR})
set(guides ${data}/doc/splitpoint)
install(FILES README.md CONTRIBUTING.md LICENSE DESTINATION ${guides})
install(DIRECTORY docs DESTINATION ${guides})
install(FILES packaging/desktop/copyright DESTINATION ${guides})

# Installs what a command prints. Manual pages and completions come from the programs' own help.
install(CODE [[
    function(splitpoint_install_output file)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
        message(STATUS "Generating: $ENV{DESTDIR}${file}")
        cmake_path(GET file PARENT_PATH folder)
        file(INSTALL DESTINATION "${folder}" TYPE DIRECTORY FILES "")
        execute_process(COMMAND ${ARGN} OUTPUT_FILE "$ENV{DESTDIR}${file}" COMMAND_ERROR_IS_FATAL ANY)
        file(CHMOD "$ENV{DESTDIR}${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
        set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${file}" PARENT_SCOPE)
    endfunction()
]])
function(splitpoint_install_output)
    list(JOIN ARGV "]=] [=[" words)
    install(CODE "splitpoint_install_output([=[${words}]=])")
endfunction()

set(cli $<TARGET_FILE:splitpoint-cli>)
splitpoint_install_output(${CMAKE_INSTALL_MANDIR}/man1/splitpoint-cli.1 ${cli} manual)
splitpoint_install_output(${data}/bash-completion/completions/splitpoint-cli ${cli} completion bash)
splitpoint_install_output(${data}/zsh/site-functions/_splitpoint-cli ${cli} completion zsh)
splitpoint_install_output(${data}/fish/vendor_completions.d/splitpoint-cli.fish ${cli} completion fish)
install(FILES packaging/desktop/splitpoint-worker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(SPLITPOINT_WINDOW)
    install(FILES packaging/desktop/splitpoint.desktop DESTINATION ${data}/applications)
    install(FILES packaging/desktop/local.splitpoint.splitpoint.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES resources/icons/splitpoint.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
    install(FILES packaging/desktop/splitpoint.bash DESTINATION ${data}/bash-completion/completions RENAME splitpoint)
    install(FILES packaging/desktop/splitpoint.zsh DESTINATION ${data}/zsh/site-functions RENAME _splitpoint)
    find_program(HELP2MAN help2man)
    if(HELP2MAN)
        splitpoint_install_output(${CMAKE_INSTALL_MANDIR}/man1/splitpoint.1
            ${HELP2MAN} --no-info --include ${PROJECT_SOURCE_DIR}/packaging/desktop/splitpoint.h2m $<TARGET_FILE:splitpoint>)
    else()
        install(CODE [[message(STATUS "No help2man: leaving out the window's manual page")]])
    endif()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_NAME splitpoint)
set(CPACK_PACKAGE_CONTACT "Splitpoint contributors" CACHE STRING "The maintainer of the Debian package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for CPU/GPU matrix experiments")
set(CPACK_PACKAGE_DESCRIPTION "Splitpoint runs matrix workloads divided between the CPU and GPUs, verifies
every result, and says which division is the fastest, how sure that is, and
why. NVIDIA GPUs need NVIDIA's driver and CUDA libraries, which this package
does not depend on.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openssh-client, slurm-client")
if(SPLITPOINT_WINDOW)
    # Loaded at run time, so no program shows that it needs them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.8), fonts-dejavu-core")
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/DebianDepends.cmake)
set(CPACK_SPLITPOINT_BUILD ${PROJECT_BINARY_DIR})
set(CPACK_SPLITPOINT_ONEDNN ${ONEDNN_LIBRARY})
list(TRANSFORM modules APPEND .so OUTPUT_VARIABLE module_files)
set(CPACK_SPLITPOINT_FILES ${programs} ${helpers} ${module_files} libsplitpoint.so.1)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
