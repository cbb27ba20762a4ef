# The engine with the command's extensions, linked statically so that a test sees its allocations.
add_library(test_static_engine STATIC ${PROJECT_SOURCE_DIR}/src/cli/playing.c)
target_include_directories(test_static_engine PUBLIC ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(test_static_engine PUBLIC
    assay_conformance assay_particles assay_tilemap assay_gltf fakegl_shared test_support)

assay_add_tests(LIBRARIES test_static_engine test_exhaustion golden PkgConfig::xxhash PkgConfig::deflate
                NEEDS assay run_subject)
target_compile_definitions(hardening_tests INTERFACE TEST_SUBJECT="$<TARGET_FILE:run_subject>")
