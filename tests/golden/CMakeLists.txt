assay_add_tests(LIBRARIES golden PkgConfig::expat)
