# The Python package. In the build, PYTHONPATH=BUILD/python imports it; its files are links to the sources.
# There and in a wheel, the package's folder `bin` holds the programs, the back ends and libsplitpoint.

if(SKBUILD)
    set(need REQUIRED)
else()
    # The one for which packaging/install-wheels fetches what the tests need.
    find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
endif()
find_package(Python 3.11 ${need} COMPONENTS Interpreter Development.Module GLOBAL)
if(NOT Python_FOUND)
    message(STATUS "No Python 3.11 or later with its headers: leaving out the Python package")
    return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/splitpoint)
file(GLOB files CONFIGURE_DEPENDS splitpoint/*.py splitpoint/*.pyi splitpoint/py.typed)
file(GLOB earlier ${package}/*.py ${package}/*.pyi)
file(REMOVE ${earlier} ${package}/bin)
file(MAKE_DIRECTORY ${package})
foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
file(CREATE_LINK ../../bin ${package}/bin SYMBOLIC)
file(CONFIGURE OUTPUT ${package}/_version.py CONTENT "version = \"${PROJECT_VERSION}\"\n")

add_custom_target(splitpoint-python ALL)
add_dependencies(splitpoint-python splitpoint-cli splitpoint-worker splitpoint-unpack splitpoint-backends splitpoint-preload)

# The component `python` is the wheel's content, which only pip installs.
set(in_wheel DESTINATION splitpoint COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${files} ${package}/_version.py ${in_wheel})
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${PROJECT_SOURCE_DIR}/packaging/portable]]
    --for-python \"\${CMAKE_INSTALL_PREFIX}/splitpoint\" [[${PROJECT_BINARY_DIR}]])" COMPONENT python EXCLUDE_FROM_ALL)

# splitpoint_extension(name targets...) makes the module splitpoint.name from a subfolder's sources.
# It keeps to the stable ABI, so that one wheel serves every Python from 3.11 on.
function(splitpoint_extension name)
    splitpoint_folder_sources(sources)
    add_library(python${name} MODULE ${sources})
    target_link_libraries(python${name} PRIVATE Python::Module ${ARGN})
    target_compile_definitions(python${name} PRIVATE Py_LIMITED_API=0x030B0000)
    set_target_properties(python${name} PROPERTIES
        OUTPUT_NAME ${name} PREFIX "" SUFFIX .abi3.so LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden
        INSTALL_RPATH $ORIGIN/bin)
    install(TARGETS python${name} LIBRARY ${in_wheel})
    add_dependencies(splitpoint-python python${name})
endfunction()

splitpoint_add_subfolders()
