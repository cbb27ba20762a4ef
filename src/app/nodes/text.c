// The node type "text", the asset type of its fonts, and its samples.
#include "nodes/nodes.h"

#include "assay/text.h"
#include "base/file.h"

static const assay_schema font_options = {
    sizeof(assay_font_options),
    (const assay_field[]){
        {ASSAY_FIELD(assay_font_options, face, UINT),
         .help = "Which font of a collection, from 0."},
        {0},
    },
};

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_text_block, font, ASSET), .asset_type = ASSAY_FONT_ASSET, .required = true,
     .schema = &font_options, .help = "A TrueType, OpenType or BMFont file."},
    {ASSAY_LIST_FIELD(assay_text_block, fallbacks, fallback_count, ASSET),
     .asset_type = ASSAY_FONT_ASSET, .schema = &font_options,
     .help = "The fonts that are tried, in order, for a character that `font` lacks."},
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
    {ASSAY_FIELD(assay_text_block, letter_spacing, FLOAT),
     .help = "Added between characters, except joined letters."},
    {ASSAY_FIELD(assay_text_block, anchor, VEC2),
     .help = "The point that lies at `position`, as a share of the block's size."},
    {ASSAY_FIELD(assay_text_block, resolution, FLOAT), .maximum = 1024,
     .help = "The pixels to a unit that glyphs are drawn for; 1 by default."},
    {ASSAY_FIELD(assay_text_block, language, STRING), .help = "A BCP 47 tag, such as \"tr\"."},
    {ASSAY_FIELD(assay_text_block, features, STRING), .help = "OpenType features: \"smcp,-liga\"."},
    {ASSAY_FIELD(assay_text_block, variations, STRING),
     .help = "Settings of variation axes: \"wght=700,wdth=75\"."},
    {ASSAY_FIELD(assay_text_block, direction, CHOICE),
     .choices = (const char *const[]){"auto", "ltr", "rtl", NULL},
     .help = "The side from which paragraphs read. By default each goes by its first letter."},
    {0},
};

const assay_serializer assay_text_serializer = {
    .type = "text",
    .help = "Lines of text.",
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
    const assay_font_options *options = source->options;
    const assay_font_desc desc = {
        assay_path_name(source->path), source->bytes,          source->size,
        options ? options->face : 0,   .load_page = load_page, .user = (void *)source};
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
    .suffixes = (const char *const[]){".ttf", ".otf", ".ttc", ".otc", ".fnt", NULL},
    .options_size = sizeof(assay_font_options),
    .load = load_font,
    .unload = unload_font,
};

static assay_status supply_sample_page(void *user, const char *file, assay_image *page) {
    (void)user, (void)file;
    static const assay_color texels[3][4] = {
        {{9, 9, 9, 255}, {255, 60, 60, 255}, {60, 255, 60, 255}, {250, 0, 250, 255}},
        {{0, 250, 250, 255}, {60, 60, 255, 160}, {255, 255, 255, 255}, {9, 9, 9, 255}},
        {{250, 250, 0, 255}, {9, 9, 9, 255}, {250, 120, 0, 255}, {0, 120, 250, 255}}};
    *page = (assay_image){4, 3, (uint8_t *)texels};
    return ASSAY_OK;
}

static void destroy_font(void *font) {
    assay_font_destroy(font);
}

/// The font has one letter on a page, and the boxes of the others come from its atlas.
static assay_status make_font(const assay_sample_kit *kit, const char *source, assay_font **font) {
    const assay_font_desc desc = {"sample", source, strlen(source),
                                  .load_page = supply_sample_page};
    ASSAY_TRY(assay_font_create(kit->resources, &desc, font));
    return kit->defer(kit, destroy_font, *font);
}

#define SAMPLE_FONT(letter)                                                                        \
    "common lineHeight=2 base=2\n"                                                                 \
    "page id=0 file=sample\n"                                                                      \
    "char id=" #letter " x=1 y=0 width=2 height=2 xoffset=0 yoffset=0 xadvance=2\n"

static assay_status make_samples(const assay_sample_kit *kit) {
    assay_font *font, *field;
    ASSAY_TRY(make_font(kit, SAMPLE_FONT(65), &font));
    ASSAY_TRY(
        make_font(kit, SAMPLE_FONT(66) "distanceField fieldType=msdf distanceRange=2", &field));
    assay_text_block block = {
        {&assay_text_block_class}, font, "A?A", .size = 12, .anchor = {0.5f, 0.5f}};
    kit->pin(kit, 0x9e295f82b868ff12);
    ASSAY_TRY(kit->add(kit, &block.drawable));
    block.fallbacks = &field;
    block.fallback_count = 1;
    block.text = "BAB";
    ASSAY_TRY(kit->add(kit, &block.drawable));
    block.text = "AA\nB";
    ASSAY_TRY(assay_sample_material(kit, &block.drawable.material));
    return kit->add(kit, &block.drawable);
}

const assay_specimen assay_text_specimen = {&assay_text_block_binding, make_samples,
                                            .overflow_count = 1000};
