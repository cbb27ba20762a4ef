assay_add_tests(LIBRARIES raster m)
