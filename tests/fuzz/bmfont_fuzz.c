// Fuzzes fonts, which is BMFont's encodings and the tables of colour glyphs above all, and sets
// text in what loads.
#include "fuzz/application.h"

#include "assay/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static assay_status supply_page(void *user, const char *file, assay_image *page) {
    (void)user, (void)file;
    static assay_color texels[96 * 24];
    *page = (assay_image){96, 24, (uint8_t *)texels};
    return ASSAY_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    assay_font *font;
    const assay_font_desc desc = {"fuzzed", bytes, size, .load_page = supply_page};
    if (assay_font_create(assay_application_resources(fuzz_application()), &desc, &font) !=
        ASSAY_OK)
        return 0;
    const assay_text_block block = {{&assay_text_block_class},
                                    font,
                                    "HALT AV-Tone 1.5\nשלום 中 é",
                                    .width = 30,
                                    .align = ASSAY_ALIGN_JUSTIFY};
    assay_text_metrics metrics;
    assay_text_block_measure(&block, &metrics, NULL);
    const assay_text_block painted = {.font = font,
                                      "abcdefghijklmnopqrstuv😀🟥\ue003\ue018",
                                      8,
                                      .variations = size % 2 ? "SHFT=50" : NULL};
    assay_text_block_measure(&painted, &metrics, NULL);
    assay_font_destroy(font);
    return 0;
}
