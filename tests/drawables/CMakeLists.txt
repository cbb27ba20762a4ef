assay_add_tests(LIBRARIES assay_drawables app_helpers PkgConfig::fribidi PkgConfig::icu)
