assay_add_layer(assay_formats DEPENDS assay_base PkgConfig::jansson
                LIBRARIES PkgConfig::spng PkgConfig::deflate)
target_include_directories(assay_formats SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${xxhash_INCLUDE_DIRS})
