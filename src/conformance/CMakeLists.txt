# Like a user's library, it is built on the installed headers of the engine and the driver.
assay_add_layer(assay_conformance DEPENDS assay_formats)
target_include_directories(assay_conformance PUBLIC
    $<TARGET_PROPERTY:assay_shared,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:fakegl_shared,INTERFACE_INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:golden_shared,INTERFACE_INCLUDE_DIRECTORIES>)
assay_add_shared(assay_conformance_shared FILE assay-conformance EXPORTS assay_
                 LAYERS assay_conformance DEPENDS assay_shared fakegl_shared golden_shared)
assay_embed(assay_conformance timeline/stage.json)
