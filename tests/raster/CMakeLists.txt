assay_add_tests(LIBRARIES raster)
assay_add_subfolders()
