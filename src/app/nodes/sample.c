// The node type "sample": a drawable from a renderer's specimen. Through it, certification can put
// any renderer in a scene file, whether or not that has a node type of its own.
#include "nodes/nodes.h"

#include "application.h"
#include "document/document.h"

typedef struct properties {
    const char *renderer;
    uint32_t index;
    assay_texture texture;
} properties;

typedef struct deferred {
    void (*release)(void *thing);
    void *thing;
} deferred;

typedef struct shown_sample {
    const assay_sample_maker *maker;
    properties given;
    ASSAY_ARRAY(deferred) deferred;
} shown_sample;

/// A kit that keeps one of the samples that it is given.
typedef struct picker {
    assay_sample_kit kit;
    const assay_node_context *context;
    uint32_t wanted, *count;
} picker;

static const assay_field fields[] = {
    {ASSAY_FIELD(properties, renderer, STRING), .required = true,
     .help = "The name of a renderer that has a specimen."},
    {ASSAY_FIELD(properties, index, UINT), .maximum = ASSAY_MAX_SAMPLES - 1,
     .help = "Which of its samples, from 0."},
    {ASSAY_FIELD(properties, texture, TEXTURE), .required = true,
     .help = "The texture of 16x16 that the samples are made with."},
    {0},
};

static assay_status add(const assay_sample_kit *kit, const assay_drawable *drawable) {
    const picker *picking = (const picker *)kit;
    if ((*picking->count)++ != picking->wanted)
        return ASSAY_OK;
    return assay_node_set_drawable(picking->context->scene, picking->context->node, drawable);
}

static assay_status defer(const assay_sample_kit *kit, void (*release)(void *), void *thing) {
    shown_sample *shown = ((const picker *)kit)->context->state;
    if (ASSAY_PUSH(&shown->deferred, (deferred){release, thing}))
        return ASSAY_OK;
    release(thing);
    return assay_fail_memory(kit->error);
}

static void ignore_pin(const assay_sample_kit *kit, uint64_t portrait) {
    (void)kit, (void)portrait;
}

static void ignore_waiver(const assay_sample_kit *kit, uint32_t flags) {
    (void)kit, (void)flags;
}

/// Of two specimens for one renderer, the later extension's counts.
static assay_status find_maker(const assay_node_context *context, const char *renderer,
                               const assay_sample_maker **maker) {
    const assay_extension_set *set = &context->application->set;
    assay_vocabulary known = {.suggestion.typed = renderer};
    for (size_t i = set->sample_makers.count; i-- > 0;) {
        *maker = &set->sample_makers.items[i];
        if (!strcmp((*maker)->renderer, renderer))
            return ASSAY_OK;
        assay_vocabulary_add(&known, (*maker)->renderer);
    }
    return assay_value_fail_unknown(assay_value_member(context->value, "renderer"), "renderer",
                                    &known);
}

static assay_status apply(const assay_node_context *context, void *read) {
    const properties *given = read;
    shown_sample *shown = context->state;
    const assay_sample_maker *maker = NULL;
    ASSAY_TRY(find_maker(context, given->renderer, &maker));
    if (maker == shown->maker && given->index == shown->given.index &&
        given->texture.id == shown->given.texture.id)
        return ASSAY_OK;
    uint32_t count = 0;
    const picker picking = {{assay_application_backend(context->application), context->resources,
                             context->error, given->texture, add, defer, ignore_pin, ignore_waiver},
                            context,
                            given->index,
                            &count};
    ASSAY_TRY(maker->make_samples(&picking.kit));
    if (given->index >= count)
        return assay_value_fail(assay_value_member(context->value, "index"), ASSAY_ERROR_NOT_FOUND,
                                "the renderer \"%s\" has %u samples", given->renderer, count);
    shown->maker = maker;
    shown->given = *given;
    return ASSAY_OK;
}

static void release(const assay_node_context *context) {
    shown_sample *shown = context->state;
    while (shown->deferred.count) {
        const deferred last = shown->deferred.items[--shown->deferred.count];
        last.release(last.thing);
    }
    ASSAY_ARRAY_FREE(&shown->deferred);
}

const assay_serializer assay_sample_serializer = {
    .type = "sample",
    .help = "One of the samples that a renderer is certified with.",
    .schema = {sizeof(properties), fields},
    .state_size = sizeof(shown_sample),
    .apply = apply,
    .release = release,
};
