# The engine: every layer from the device up to the application, as one shared library.
set(layers base formats device render scene canvas ui drawables model model_render app gltf)
list(TRANSFORM layers PREPEND assay_)
assay_add_shared(assay_shared FILE assay EXPORTS assay_ ALIAS engine LAYERS ${layers})
