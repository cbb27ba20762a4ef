assay_add_tests(LIBRARIES assay_ui test_engine golden)
