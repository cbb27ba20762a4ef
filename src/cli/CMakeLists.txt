# The command reaches the engine and the driver through their shared libraries, as any user does.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(assay ${sources})
target_link_libraries(assay PRIVATE assay_conformance_shared assay_particles_shared
                                    assay_tilemap_shared assay_formats PkgConfig::xxhash)
add_dependencies(assay fakegl_drop_ins)
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ASSAY_BIN_DIR})
install(TARGETS assay EXPORT AssayTargets)
