# The engine with the command's extensions, linked statically so that a test sees its allocations.
add_library(test_static_engine STATIC ${PROJECT_SOURCE_DIR}/src/cli/playing.c)
target_include_directories(test_static_engine PUBLIC ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(test_static_engine PUBLIC
    assay_conformance assay_particles assay_tilemap assay_gltf fakegl_shared test_support)
