# Unlike the other extensions, this one is part of the engine's library, and sees its layers.
assay_add_layer(assay_gltf DEPENDS assay_model_render assay_app)
