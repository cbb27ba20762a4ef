// Fuzzes TexturePacker's and Aseprite's JSON, and plays what loads.
#include "fuzz/application.h"

#include "assay/animated_sprite.h"
#include "nodes/nodes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void play(const assay_sheet *sheet, const assay_resources *resources) {
    const assay_sheet_desc *desc = assay_sheet_query(sheet);
    for (uint32_t i = 0; i <= desc->animation_count; i++) {
        const assay_animated_sprite sprite = {{&assay_animated_sprite_class},
                                              sheet,
                                              i ? desc->animations[i - 1].name : NULL,
                                              0.37 * i};
        assay_bounds bounds;
        if (!assay_animated_sprite_frame(&sprite, -1) ||
            !assay_drawable_bounds(&sprite.drawable, resources, &bounds))
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    assay_application *application = fuzz_application();
    assay_asset_source source = {application, assay_application_resources(application),
                                 assay_application_error(application),
                                 TEST_SOURCE_DIR "/golden/scenes/drawables/assets/fuzzed.json"};
    assay_document *document;
    if (assay_document_parse(application, source.path, bytes, size, &document) != ASSAY_OK)
        return 0;
    source.json = assay_document_root(document);
    void *sheet;
    if (assay_sheet_asset.load(&source, &sheet) == ASSAY_OK) {
        play(sheet, source.resources);
        assay_sheet_asset.unload(&source, sheet);
    }
    assay_document_destroy(document);
    return 0;
}
