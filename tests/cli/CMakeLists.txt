assay_add_tests(LIBRARIES assay_formats NEEDS assay)
