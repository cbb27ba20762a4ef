assay_add_extension(tilemap LIBRARIES PkgConfig::expat PkgConfig::deflate PkgConfig::zstd)
