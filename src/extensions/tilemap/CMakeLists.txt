assay_add_extension(tilemap LIBRARIES PkgConfig::expat PkgConfig::deflate PkgConfig::zstd)

set(ASSAY_DEJAVU_DIR /usr/share/fonts/truetype/dejavu
    CACHE PATH "The DejaVu fonts, in which maps' text is set unless a scene gives its own")
set_source_files_properties(text.c PROPERTIES COMPILE_DEFINITIONS DEJAVU_DIR="${ASSAY_DEJAVU_DIR}")
