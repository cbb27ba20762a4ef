add_executable(bench_content main.c)
target_link_libraries(bench_content PRIVATE assay_conformance_shared assay_particles_shared
                                            assay_tilemap_shared)
target_compile_definitions(bench_content PRIVATE SCENES="${PROJECT_SOURCE_DIR}/golden/scenes")
