assay_add_tests(LIBRARIES fakegl_test_client PkgConfig::xxhash PkgConfig::zstd)
