assay_add_tests(LIBRARIES assay_canvas assay_scene test_engine NEEDS assay)
