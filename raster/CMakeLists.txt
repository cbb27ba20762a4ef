find_package(Threads REQUIRED)

assay_add_layer(raster DEPENDS assay_base LIBRARIES Threads::Threads)
