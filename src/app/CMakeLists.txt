assay_add_layer(assay_app DEPENDS assay_scene assay_canvas assay_ui assay_drawables assay_model assay_formats
                LIBRARIES ${CMAKE_DL_LIBS})
assay_embed(assay_app scene_file/shapes.json)
