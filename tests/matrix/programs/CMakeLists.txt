# The programs that the determinism matrix runs, as a project of their own: it needs none of the
# libraries of the tests, so it cross-builds.
cmake_minimum_required(VERSION 3.25)
project(AssayMatrix LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${root} assay)
include(${root}/cmake/Compiler.cmake)
add_subdirectory(${root}/bench/gles bench/gles)
add_subdirectory(${root}/tests/raster/rig tests/raster/rig)
