assay_add_layer(assay_base LIBRARIES m)
target_link_libraries(assay_base INTERFACE m)
set_source_files_properties(version.c PROPERTIES
                            COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
