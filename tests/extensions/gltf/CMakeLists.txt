assay_add_tests(LIBRARIES assay_gltf app_helpers PkgConfig::jansson NEEDS assay)
