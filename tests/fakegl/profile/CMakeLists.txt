assay_add_tests(LIBRARIES fakegl fakegl_test_client PkgConfig::xxhash)
