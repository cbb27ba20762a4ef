assay_add_layer(golden DEPENDS assay_formats LIBRARIES PkgConfig::xxhash Threads::Threads)
assay_add_shared(golden_shared FILE assay-golden EXPORTS golden_ LAYERS golden)
target_include_directories(golden_shared INTERFACE
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/formats/include>)
