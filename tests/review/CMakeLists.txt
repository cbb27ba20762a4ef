assay_add_tests(LIBRARIES golden NEEDS assay)
