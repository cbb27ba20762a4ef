# The engine: every layer from the device up to the application, as one shared library.
set(layers assay_base assay_formats)
foreach(layer device render scene canvas ui drawables model model_render app gltf)
    if(TARGET assay_${layer})
        list(APPEND layers assay_${layer})
    endif()
endforeach()
assay_add_shared(assay_shared FILE assay EXPORTS assay_ ALIAS engine LAYERS ${layers})
