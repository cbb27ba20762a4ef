assay_add_layer(assay_drawables DEPENDS assay_canvas assay_formats
                LIBRARIES PkgConfig::harfbuzz PkgConfig::expat PkgConfig::xxhash)
assay_embed(assay_drawables ../canvas/triangles.vert) # a mesh sprite has the same vertices
