add_library(raster_rig STATIC rig.c shaders.c scenes.c)
target_include_directories(raster_rig PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(raster_rig PUBLIC raster)

add_executable(raster_hash hash.c)
target_link_libraries(raster_hash PRIVATE raster_rig)
add_test(NAME raster_hash COMMAND raster_hash)
