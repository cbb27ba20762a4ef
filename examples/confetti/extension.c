// The extension: a renderer, a file type for palettes, a node type, and a count of skipped frames.
#include "confetti.h"

#include <stdlib.h>

// A .palette file is {"colors": ["#ff5a78", ...]}.

static assay_status load_palette(const assay_asset_source *source, void **resource) {
    static const assay_field fields[] = {
        {ASSAY_LIST_FIELD(confetti_palette, colors, color_count, COLOR), .required = true},
        {0},
    };
    confetti_palette read;
    ASSAY_TRY(assay_value_read_object(source->json, &(assay_schema){sizeof read, fields}, &read));
    if (!read.color_count)
        return assay_value_fail(assay_value_member(source->json, "colors"), ASSAY_ERROR_FORMAT,
                                "a palette needs a colour");
    confetti_palette *palette = *resource = malloc(sizeof read);
    if (!palette)
        return assay_fail_memory(source->error);
    *palette = read;
    return ASSAY_OK;
}

static void unload_palette(const assay_asset_source *source, void *palette) {
    (void)source;
    free(palette);
}

static const assay_asset_type palette_type = {
    .id = "confetti-palette",
    .suffixes = (const char *const[]){".palette", NULL},
    .data = ASSAY_ASSET_JSON,
    .load = load_palette,
    .unload = unload_palette,
};

// A node is {"type": "confetti", "size": [160, 90], "count": 200, "palette": "party.palette"}.

static const assay_field node_fields[] = {
    {ASSAY_FIELD(confetti, size, VEC2), .required = true, .minimum = 1, .maximum = 1e6},
    {ASSAY_FIELD(confetti, count, UINT), .minimum = 1, .maximum = 1e6},
    {ASSAY_FIELD(confetti, seed, UINT)},
    {ASSAY_FIELD(confetti, speed, FLOAT), .maximum = 1e4},
    {ASSAY_FIELD(confetti, fallen, FLOAT), .maximum = 1e9},
    {ASSAY_FIELD(confetti, palette, ASSET), .asset_type = "confetti-palette"},
    {0},
};

static assay_status fall(const assay_node_context *context, const void *properties) {
    // An edit makes the node's root collect again, so confetti that hangs still is left alone.
    const float distance = ((const confetti *)properties)->speed * (float)context->clock.delta;
    if (distance > 0)
        ((confetti *)assay_node_edit_drawable(context->scene, context->node))->fallen += distance;
    return ASSAY_OK;
}

static const assay_serializer node_type = {
    .type = "confetti",
    .drawable_class = &confetti_class,
    .schema = {sizeof(confetti), node_fields, &(const confetti){.count = 100}},
    .advance = fall,
};

// What belongs to one application lives in the state that `install` makes.

typedef struct frame_counter {
    assay_subscription subscription;
    const assay_backend *backend;
    uint32_t skipped;
} frame_counter;

static void count_frame(void *state, const assay_clock *clock) {
    (void)clock;
    frame_counter *counter = state;
    counter->skipped += assay_backend_last_frame(counter->backend)->skipped != ASSAY_SKIP_NONE;
}

static assay_status install(assay_application *application, void **state) {
    frame_counter *counter = *state = calloc(1, sizeof *counter);
    if (!counter)
        return assay_fail_memory(assay_application_error(application));
    counter->backend = assay_application_backend(application);
    const assay_status status =
        assay_application_on_frame(application, count_frame, counter, &counter->subscription);
    if (status != ASSAY_OK)
        free(counter);
    return status;
}

static assay_status dispose(assay_application *application, void *state) {
    frame_counter *counter = state;
    if (counter->skipped)
        assay_application_log(application, "confetti fell unseen in %u frames", counter->skipped);
    assay_application_unsubscribe(application, counter->subscription);
    free(counter);
    return ASSAY_OK;
}

static const assay_extension extension = {
    .id = "com.example.confetti",
    .renderers = (const assay_renderer_binding *const[]){&confetti_binding, NULL},
    .assets = (const assay_asset_type *const[]){&palette_type, NULL},
    .serializers = (const assay_serializer *const[]){&node_type, NULL},
    .specimens = (const assay_specimen *const[]){&confetti_specimen, NULL},
    .install = install,
    .dispose = dispose,
};

ASSAY_MODULE(extension);
