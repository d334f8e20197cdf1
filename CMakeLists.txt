cmake_minimum_required(VERSION 3.25)
project(Splitpoint VERSION 0.1.0 DESCRIPTION "A workbench for CPU/GPU matrix experiments" LANGUAGES C CXX)

option(SPLITPOINT_WINDOW "Build the window (needs Qt 6 and QCustomPlot)" ON)
option(SPLITPOINT_TESTS "Build the tests (need Qt Test)" ${SPLITPOINT_WINDOW})
option(SPLITPOINT_CUDA "Build the CUDA back end when a CUDA Toolkit is found" ON)
option(SPLITPOINT_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/packaging/cmake)
include(Settings)
include(Targets)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
if(SPLITPOINT_WINDOW)
    find_package(Qt6 REQUIRED COMPONENTS Widgets Svg PrintSupport)
endif()

add_subdirectory(kernels)
add_subdirectory(engine)
add_subdirectory(db)
add_subdirectory(app)

if(SPLITPOINT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
