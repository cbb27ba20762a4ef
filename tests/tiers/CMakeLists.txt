assay_add_tests(LIBRARIES scenes_playing NEEDS assay)
