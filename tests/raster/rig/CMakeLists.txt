# Configured on its own, as matrix.sh does, this folder builds nothing but src/base and raster.
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    cmake_minimum_required(VERSION 3.25)
    project(RasterHash VERSION 0 LANGUAGES C)
    set(root ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
    include(GNUInstallDirs)
    include(${root}/cmake/Compiler.cmake)
    include(${root}/cmake/Layers.cmake)
    add_subdirectory(${root}/src/base base)
    add_subdirectory(${root}/raster raster)
endif()

add_library(raster_rig STATIC rig.c shaders.c scenes.c)
target_include_directories(raster_rig PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(raster_rig PUBLIC raster)

add_executable(raster_hash hash.c)
target_link_libraries(raster_hash PRIVATE raster_rig)
add_test(NAME raster_hash COMMAND raster_hash)
