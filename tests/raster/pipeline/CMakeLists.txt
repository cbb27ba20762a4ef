assay_add_tests(LIBRARIES raster raster_rig)
