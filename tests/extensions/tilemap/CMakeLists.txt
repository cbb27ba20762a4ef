assay_add_tests(LIBRARIES assay_tilemap app_helpers PkgConfig::jansson PkgConfig::deflate
                          PkgConfig::zstd NEEDS assay)
