# The programs that the determinism matrix runs, as a project of their own: of the libraries of the
# tests it needs only cmocka, so it cross-builds.
cmake_minimum_required(VERSION 3.25)
project(AssayMatrix LANGUAGES C CXX)

cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)
add_subdirectory(${root} assay)
include(${root}/cmake/Compiler.cmake)
add_subdirectory(${root}/bench/gles bench/gles)
add_subdirectory(${root}/tests/raster/rig tests/raster/rig)

# Random shaders and single operations, interpreted and as generated code.
foreach(name equivalence generated)
    add_executable(raster_shader_${name}_test ${root}/tests/raster/shader/${name}_test.c
                   ${root}/tests/raster/shader/harness.c)
    target_include_directories(raster_shader_${name}_test PRIVATE ${root}/raster ${root}/tests)
    target_link_libraries(raster_shader_${name}_test PRIVATE raster cmocka m)
    set_target_properties(raster_shader_${name}_test PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY tests/raster/shader)
endforeach()
