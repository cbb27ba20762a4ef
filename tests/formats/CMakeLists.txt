assay_add_tests(LIBRARIES assay_formats PkgConfig::spng)
