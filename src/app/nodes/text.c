// The node type "text", the asset type of its fonts, and its samples.
#include "nodes/nodes.h"

#include "assay/text.h"
#include "base/file.h"

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_text_block, font, ASSET), .asset_type = ASSAY_FONT_ASSET, .required = true,
     .help = "A TrueType, OpenType or BMFont file."},
    {ASSAY_FIELD(assay_text_block, text, STRING), .help = "It takes its colour from `tint`."},
    {ASSAY_FIELD(assay_text_block, size, FLOAT), .maximum = 1e6,
     .help = "The em. The default is a BMFont's own size, and otherwise 16."},
    {ASSAY_FIELD(assay_text_block, width, FLOAT), .maximum = -1,
     .help = "Lines wrap at this width."},
    {ASSAY_FIELD(assay_text_block, align, CHOICE),
     .choices = (const char *const[]){"start", "left", "center", "right", "justify", NULL},
     .help = "Where a line lies in the block."},
    {ASSAY_FIELD(assay_text_block, line_height, FLOAT), .maximum = 1e3,
     .help = "In ems. The default is the font's."},
    {ASSAY_FIELD(assay_text_block, letter_spacing, FLOAT), .help = "Added between characters."},
    {ASSAY_FIELD(assay_text_block, anchor, VEC2),
     .help = "The point that lies at `position`, as a share of the block's size."},
    {ASSAY_FIELD(assay_text_block, resolution, FLOAT), .maximum = 1024,
     .help = "The pixels to a unit that glyphs are drawn for; 1 by default."},
    {ASSAY_FIELD(assay_text_block, language, STRING), .help = "A BCP 47 tag, such as \"tr\"."},
    {ASSAY_FIELD(assay_text_block, features, STRING), .help = "OpenType features: \"smcp,-liga\"."},
    {0},
};

const assay_serializer assay_text_serializer = {
    .type = "text",
    .help = "Lines of text in one font.",
    .drawable_class = &assay_text_block_class,
    .schema = {sizeof(assay_text_block), fields},
};

static assay_status load_page(void *user, const char *file, assay_image *page) {
    const assay_asset_source *font = user;
    void *image;
    ASSAY_TRY(assay_asset_load(
        font->application, &(assay_asset_request){file, font->path, ASSAY_IMAGE_ASSET}, &image));
    *page = *(const assay_image *)image;
    return ASSAY_OK;
}

static assay_status load_font(const assay_asset_source *source, void **resource) {
    const assay_font_desc desc = {assay_path_name(source->path), source->bytes, source->size,
                                  .load_page = load_page, .user = (void *)source};
    assay_font *font;
    ASSAY_TRY(assay_font_create(source->resources, &desc, &font));
    *resource = font;
    return ASSAY_OK;
}

static void unload_font(const assay_asset_source *source, void *font) {
    (void)source;
    assay_font_destroy(font);
}

const assay_asset_type assay_font_asset = {
    .id = ASSAY_FONT_ASSET,
    .suffixes = (const char *const[]){".ttf", ".otf", ".ttc", ".fnt", NULL},
    .load = load_font,
    .unload = unload_font,
};

static assay_status supply_sample_page(void *user, const char *file, assay_image *page) {
    (void)user, (void)file;
    static const assay_color texels[] = {
        {255, 60, 60, 255}, {60, 255, 60, 255}, {60, 60, 255, 160}, {255, 255, 255, 255}};
    *page = (assay_image){2, 2, (uint8_t *)texels};
    return ASSAY_OK;
}

static void destroy_font(void *font) {
    assay_font_destroy(font);
}

/// The font has one letter on a page, and the boxes of the others come from its atlas.
static assay_status make_samples(const assay_sample_kit *kit) {
    static const char source[] =
        "common lineHeight=2 base=2\n"
        "page id=0 file=sample\n"
        "char id=65 x=0 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=2\n";
    assay_font *font;
    ASSAY_TRY(assay_font_create(
        kit->resources,
        &(assay_font_desc){"sample", source, sizeof source - 1, .load_page = supply_sample_page},
        &font));
    ASSAY_TRY(kit->defer(kit, destroy_font, font));
    assay_text_block block = {
        {&assay_text_block_class}, font, "A?A", .size = 12, .anchor = {0.5f, 0.5f}};
    ASSAY_TRY(kit->add(kit, &block.drawable));
    block.text = "AA\nA";
    ASSAY_TRY(assay_sample_material(kit, &block.drawable.material));
    return kit->add(kit, &block.drawable);
}

const assay_specimen assay_text_specimen = {&assay_text_block_binding, make_samples,
                                            .overflow_count = 1000};
