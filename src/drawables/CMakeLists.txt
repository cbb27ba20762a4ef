assay_add_layer(assay_drawables DEPENDS assay_canvas assay_formats
                LIBRARIES PkgConfig::harfbuzz PkgConfig::fribidi PkgConfig::icu PkgConfig::expat
                          PkgConfig::jansson PkgConfig::xxhash)
assay_embed(assay_drawables ../canvas/triangles.vert) # a mesh sprite has the same vertices
assay_embed(assay_drawables ../render/shaders/textured.frag) # for text's second shader
