assay_add_tests(LIBRARIES assay_base NEEDS assay stamps)
