# The command reaches the engine and the driver through their shared libraries, as any user does.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(assay ${sources})
target_link_libraries(assay PRIVATE assay_conformance_shared assay_particles_shared
                                    assay_tilemap_shared assay_formats PkgConfig::xxhash)
add_dependencies(assay fakegl_drop_ins)
set_target_properties(assay PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${ASSAY_BIN_DIR})
install(TARGETS assay EXPORT AssayTargets)

# The command writes the schema from the loader's tables, so the two cannot drift apart.
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    set(schema ${CMAKE_CURRENT_BINARY_DIR}/scene.schema.json)
    add_custom_command(TARGET assay POST_BUILD BYPRODUCTS ${schema} VERBATIM
                       COMMAND assay schema --output ${schema})
    install(FILES ${schema} DESTINATION ${CMAKE_INSTALL_DATADIR}/assay)
endif()
