cmake_minimum_required(VERSION 3.25)
project(Assay VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A render engine with a deterministic, recording software GPU")

option(ASSAY_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(ASSAY_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(ASSAY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

# Bottom up: each folder sees only the headers of those that it names in DEPENDS.
foreach(folder
        src/base src/formats golden raster fakegl
        src/device src/render src/scene src/canvas src/ui src/drawables src/model src/app
        src/extensions/gltf src src/extensions/particles src/extensions/tilemap
        src/conformance src/cli)
    add_subdirectory(${folder})
endforeach()
include(cmake/Package.cmake)

if(ASSAY_BUILD_TESTS)
    enable_testing()
    include(cmake/Tests.cmake)
    add_subdirectory(examples)
    add_subdirectory(tests)
    if(NOT ASSAY_SANITIZE)
        add_subdirectory(bench)
    endif()
endif()
