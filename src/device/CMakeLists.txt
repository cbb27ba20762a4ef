assay_add_layer(assay_device DEPENDS assay_base LIBRARIES ${CMAKE_DL_LIBS})
