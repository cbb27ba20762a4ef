// The card renderer. Without its `HAS(...)` branches, it keeps every rule.
#include "card.h"

#include "assay/rows.h"

#include "card.frag.h"
#include "card.vert.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HAS(fault) (*(const card_fault *)assay_renderer_options(renderer) == CARD_##fault)

enum {
    SLOTS = 4,
    MAX_NODES = 1 << 17,
};

typedef struct card {
    assay_drawable drawable;
    assay_texture texture;
    const assay_bounds *corners;
} card;

typedef struct instance {
    uint32_t row, own_row;
    assay_bounds corners;
} instance;

typedef struct own_row {
    assay_affine transform;
    float snap, unused, tint[4];
} own_row;

typedef struct state {
    assay_shader *shader;

    // Only faults use the rest.
    assay_pixel_rect first_viewport;
    assay_affine group;
    bool has_group;
} state;

typedef struct bundle {
    assay_renderer_bundle base;
    assay_row_store *rows;
    uint32_t *own_rows;       ///< by the engine's row
    assay_affine *transforms; ///< likewise
    bool has_moved;
} bundle;

static assay_device *device_of(const assay_renderer *renderer) {
    return assay_backend_device(assay_renderer_backend(renderer));
}

static assay_status connect_card(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    const assay_shader_desc desc = {"card", card_vert, card_frag, .texture_slots = SLOTS};
    return own->shader ? ASSAY_OK
                       : assay_shader_create(assay_renderer_backend(renderer), &desc, &own->shader);
}

static void disconnect_card(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    assay_shader_destroy(own->shader);
    own->shader = NULL;
}

// Extraction

static own_row pack_transform(const assay_renderer *renderer, const assay_placement *placement) {
    assay_affine t = placement->transform;
    assay_snap snap = placement->snap;
    if (HAS(TRANSPOSES_ITS_AXES))
        t = (assay_affine){t.a, t.c, t.b, t.d, t.tx, t.ty};
    if (HAS(IGNORES_ITS_SCALE)) {
        const float x = sqrtf(t.a * t.a + t.b * t.b), y = sqrtf(t.c * t.c + t.d * t.d);
        t = (assay_affine){t.a / x, t.b / x, t.c / y, t.d / y, t.tx, t.ty};
    }
    if (HAS(SNAPS_ON_THE_CPU) && snap) {
        t.tx = floorf(t.tx + 0.5F);
        t.ty = floorf(t.ty + 0.5F);
    }
    if (HAS(SNAPS_ON_THE_CPU) || HAS(NEVER_SNAPS))
        snap = ASSAY_SNAP_NONE;
    if ((HAS(ALWAYS_SNAPS) && !snap) || (HAS(NEVER_ROUNDS_EDGES) && snap))
        snap = ASSAY_SNAP_POSITION;
    return (own_row){t, (float)snap};
}

static void pack_tint(const assay_renderer *renderer, assay_color tint, own_row *row) {
    if (HAS(IGNORES_THE_TINT))
        tint = (assay_color){255, 255, 255, tint.a};
    if (HAS(SWAPS_THE_TINTS_CHANNELS))
        tint = (assay_color){tint.b, tint.g, tint.r, tint.a};
    const float alpha = HAS(IGNORES_THE_TINTS_ALPHA) ? 1 : tint.a / 255.0F;
    const float scale = (HAS(KEEPS_A_STRAIGHT_TINT) ? 1 : alpha) / 255;
    const float packed[] = {tint.r * scale, tint.g * scale, tint.b * scale, alpha};
    memcpy(row->tint, packed, sizeof packed);
}

static assay_status add_row(assay_renderer *renderer, bundle *own, const assay_placement *placement,
                            uint32_t row) {
    const assay_row_store_desc desc = {"card rows", ASSAY_FORMAT_RGBA32F, 3};
    if (!own->rows) {
        ASSAY_TRY(assay_row_store_create(assay_renderer_backend(renderer), &desc, &own->rows));
        own->own_rows = calloc(MAX_NODES, sizeof *own->own_rows);
        own->transforms = calloc(MAX_NODES, sizeof *own->transforms);
    }
    own_row *added = assay_row_store_append(own->rows, 1);
    if (!added || !own->own_rows || !own->transforms || row >= MAX_NODES)
        return ASSAY_ERROR_MEMORY;
    own->own_rows[row] = assay_row_store_count(own->rows) - 1;
    own->transforms[row] = placement->transform;
    *added = pack_transform(renderer, placement);
    pack_tint(renderer, placement->tint, added);
    return ASSAY_OK;
}

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    const card *shown = (const card *)drawable;
    bundle *own = (bundle *)assay_list_renderer_bundle(list);
    ((state *)assay_renderer_state(renderer))->has_group = false;
    ASSAY_TRY(add_row(renderer, own, placement, row));
    assay_item item = assay_item_for(drawable, shown->texture);
    if (HAS(IGNORES_THE_MATERIAL))
        item.material = (assay_material){0};
    instance *emitted = assay_list_emit(list, &item, 1);
    if (!emitted)
        return assay_list_status(list);
    *emitted = (instance){row, HAS(TAKES_EVERY_ROW_FOR_ITS_OWN) ? row : own->own_rows[row],
                          *shown->corners};
    if (HAS(IS_TOO_SMALL))
        emitted->corners.max_x -= 1;
    return ASSAY_OK;
}

// The bundle

static void reset(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    assay_row_store_clear(((bundle *)base)->rows);
}

static assay_status upload(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    bool grew = false;
    const assay_status status = assay_row_store_upload(((bundle *)base)->rows, &grew);
    base->generation += grew;
    return status;
}

static void release(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    assay_row_store_release(((bundle *)base)->rows);
    base->generation++;
}

static void destroy_bundle(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    bundle *own = (bundle *)base;
    assay_row_store_destroy(own->rows);
    free(own->own_rows);
    free(own->transforms);
}

static uint32_t patched_row(const assay_renderer *renderer, const bundle *own, uint32_t row) {
    return HAS(PATCHES_AS_IF_EVERY_ROW_WERE_ITS_OWN) ? row % assay_row_store_count(own->rows)
                                                     : own->own_rows[row];
}

static void patch_transform(assay_renderer *renderer, assay_renderer_bundle *base, uint32_t row,
                            const assay_placement *placement) {
    bundle *own = (bundle *)base;
    own_row packed = pack_transform(renderer, placement);
    if (HAS(DROPS_SNAP_IN_A_PATCH))
        packed.snap = 0;
    own->has_moved |=
        memcmp(&own->transforms[row], &placement->transform, sizeof(assay_affine)) != 0;
    own->transforms[row] = placement->transform;
    assay_row_store_patch(own->rows, patched_row(renderer, own, row), 0, &packed,
                          offsetof(own_row, tint));
}

static void patch_tint(assay_renderer *renderer, assay_renderer_bundle *base, uint32_t row,
                       assay_color tint) {
    bundle *own = (bundle *)base;
    own_row packed;
    pack_tint(renderer, tint, &packed);
    assay_row_store_patch(own->rows, patched_row(renderer, own, row), offsetof(own_row, tint),
                          packed.tint, sizeof packed.tint);
}

static assay_status flush_patches(assay_renderer *renderer, assay_renderer_bundle *base) {
    bundle *own = (bundle *)base;
    const bool forgets = HAS(FORGETS_TO_UPLOAD_A_LONE_TINT) && !own->has_moved;
    own->has_moved = false;
    return forgets ? ASSAY_OK : assay_row_store_upload(own->rows, NULL);
}

// Execution

/// The matrix that the pass's view must be followed by, to give what a fault makes of the two.
static assay_affine group_for(assay_renderer *renderer, assay_affine group) {
    state *own = assay_renderer_state(renderer);
    const assay_affine view = assay_device_pass(device_of(renderer))->world_to_pixels;
    assay_affine undo_view;
    assay_affine_invert(view, &undo_view);
    own->group = own->has_group ? own->group : group;
    own->has_group = true;
    if (HAS(KEEPS_THE_FIRST_GROUP_OF_A_FRAME))
        return own->group;
    if (HAS(ONLY_MOVES_WITH_THE_GROUP))
        return (assay_affine){1, 0, 0, 1, group.tx, group.ty};
    if (HAS(APPLIES_THE_GROUP_LAST))
        return assay_affine_multiply(undo_view, assay_affine_multiply(group, view));
    if (HAS(ONLY_MOVES_WITH_THE_VIEW))
        return assay_affine_multiply(
            undo_view, assay_affine_multiply((assay_affine){1, 0, 0, 1, view.tx, view.ty}, group));
    return group;
}

static void set_uniforms(assay_renderer *renderer, const assay_batch *batch,
                         assay_program *program) {
    state *own = assay_renderer_state(renderer);
    const assay_pixel_rect viewport = assay_device_pass(device_of(renderer))->viewport;
    if (!own->first_viewport.width || !HAS(READS_THE_SIZE_ONCE))
        own->first_viewport = viewport;
    const float stretch[] = {(float)viewport.width / (float)own->first_viewport.width,
                             (float)viewport.height / (float)own->first_viewport.height};
    const assay_texture_info *texture = assay_texture_query(
        assay_backend_resources(assay_renderer_backend(renderer)), *batch->textures);
    const bool is_target = texture && texture->target.id;
    assay_program_set(program, "u_stretch", stretch, 2);
    assay_program_set_scalar(program, "u_flips",
                             !HAS(IGNORES_FLIP_Y) && !(HAS(FLIPS_NO_TARGET) && is_target));
    assay_program_set_scalar(program, "u_has_slots", !HAS(SAMPLES_THE_FIRST_SLOT));
    assay_program_set_scalar(program, "u_multiplies", HAS(MULTIPLIES_TEXELS_AGAIN));

    const uint32_t unit = HAS(TAKES_A_MATERIALS_UNIT) ? ASSAY_FIRST_RESERVED_UNIT
                          : HAS(TAKES_A_SLOTS_UNIT)   ? SLOTS - 1
                                                      : SLOTS;
    assay_row_store_bind(((const bundle *)batch->bundle)->rows, unit);
    assay_program_set_scalar(program, "u_rows", (float)unit);
}

static void set_state(assay_renderer *renderer, assay_blend blend) {
    const assay_gl *gl = assay_device_gl(device_of(renderer));
    if (HAS(IGNORES_THE_BLEND_MODE))
        blend = ASSAY_BLEND_NORMAL;
    if (HAS(ADDS_FOR_SCREEN) && blend == ASSAY_BLEND_SCREEN)
        blend = ASSAY_BLEND_ADD;
    assay_device_set_draw_state(
        device_of(renderer),
        (assay_draw_state){(assay_blend_function)blend,
                           .cull = HAS(CULLS_BACK_FACES) ? ASSAY_CULL_COUNTERCLOCKWISE : 0});
    if (HAS(BLENDS_AS_IF_STRAIGHT) && blend == ASSAY_BLEND_NORMAL)
        gl->BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void leave_a_mess(assay_renderer *renderer) {
    const assay_gl *gl = assay_device_gl(device_of(renderer));
    const bool leaves_all = HAS(IS_SOUND_IN_RAW_GL);
    if (leaves_all || HAS(BLENDS_BEHIND_THE_CACHE))
        gl->BlendFuncSeparate(GL_ONE, GL_ZERO, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (leaves_all || HAS(BINDS_BEHIND_THE_CACHE))
        gl->BindTexture(GL_TEXTURE_2D, 0);
    if (leaves_all || HAS(MASKS_ALPHA_BEHIND_THE_CACHE))
        gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    if (leaves_all || HAS(EDITS_THE_ENGINES_VERTEX_ARRAY))
        gl->VertexAttribDivisor(1, 0);
}

static void draw(assay_renderer *renderer, const assay_batch *batch, uint32_t first,
                 uint32_t count) {
    static const assay_attribute attributes[] = {
        {0, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, row)},
        {1, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, own_row)},
        {2, ASSAY_COMPONENT_FLOAT, 4, offsetof(instance, corners)},
        {0},
    };
    const size_t offset = HAS(IGNORES_THE_BUFFER_OFFSET) ? 0 : batch->buffer_offset;
    const assay_vertex_stream stream = {batch->buffer, offset + first * sizeof(instance),
                                        sizeof(instance), true, attributes};
    assay_device_set_vertex_input(device_of(renderer), &stream, 1, 0);
    assay_device_gl(device_of(renderer))
        ->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    const state *own = assay_renderer_state(renderer);
    if (!own->shader || !batch->instance_count)
        return ASSAY_OK;
    assay_batch changed = *batch;
    changed.group = group_for(renderer, batch->group);
    assay_program *program;
    ASSAY_TRY(assay_shader_use_batch(own->shader, &changed, &program));
    set_uniforms(renderer, batch, program);
    set_state(renderer, batch->blend);
    for (uint32_t i = batch->instance_count; HAS(PAINTS_BACKWARDS) && i-- > 0;)
        draw(renderer, batch, i, 1);
    if (!HAS(PAINTS_BACKWARDS))
        draw(renderer, batch, 0, batch->instance_count);
    leave_a_mess(renderer);
    return ASSAY_OK;
}

// The descriptors. A class has no options, so each of its faults takes a class of its own.

static assay_bounds bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    return *((const card *)drawable)->corners;
}

static assay_revision revision(const assay_drawable *drawable, const assay_resources *resources) {
    return assay_texture_revision(resources, ((const card *)drawable)->texture);
}

static assay_revision constant_revision(const assay_drawable *drawable,
                                        const assay_resources *resources) {
    (void)drawable, (void)resources;
    return (assay_revision){0};
}

static const assay_bounds sample_corners[] = {{-13, -9, 17, 12}, {2, -20, 14, -3}};

static assay_status retain(assay_drawable *copy, assay_error *error) {
    card *kept = (card *)copy;
    assay_bounds *corners = malloc(sizeof *corners);
    if (!corners)
        return assay_fail_memory(error);
    *corners = *kept->corners;
    kept->corners = corners;
    return ASSAY_OK;
}

static assay_status retain_once(assay_drawable *copy, assay_error *error) {
    const assay_bounds *corners = ((card *)copy)->corners;
    return corners == sample_corners || corners == sample_corners + 1 ? retain(copy, error)
                                                                      : ASSAY_OK;
}

static void release_card(assay_drawable *copy) {
    free((void *)((card *)copy)->corners);
}

static const assay_drawable_class card_class = {"card", NULL,     sizeof(card), bounds,
                                                NULL,   revision, retain,       release_card};
static const assay_drawable_class stale_class = {"stale card", &card_class, sizeof(card),
                                                 .revision = constant_revision};
static const assay_drawable_class shallow_class = {"shallow card", &card_class, sizeof(card),
                                                   .retain = retain_once};

static assay_status make_samples(const assay_sample_kit *kit) {
    const assay_renderer *renderer = assay_backend_find_renderer(kit->backend, &card_class);
    const assay_drawable_class *type = HAS(HAS_A_CONSTANT_REVISION) ? &stale_class
                                       : HAS(SHARES_ITS_CORNERS)    ? &shallow_class
                                                                    : &card_class;
    kit->pin(kit, 0x0f3f8dbf4bf500e5);
    ASSAY_TRY(kit->add(kit, &(card){{type}, kit->texture, &sample_corners[0]}.drawable));
    return kit->add(kit, &(card){{type}, {0}, &sample_corners[1]}.drawable);
}

void card_renderer_init(card_renderer *renderer, card_fault fault) {
    static const assay_drawable_class *const classes[] = {&card_class};
    static const assay_bundle_methods methods = {
        sizeof(bundle), reset,           upload,     release,
        destroy_bundle, patch_transform, patch_tint, flush_patches,
    };
    renderer->fault = fault;
    renderer->type = (assay_renderer_type){
        .name = "card",
        .state_size = sizeof(state),
        .instance_size = sizeof(instance),
        .texture_slots = SLOTS,
        .connect = connect_card,
        .disconnect = disconnect_card,
        .render = render,
        .flush = flush,
        .keeps_state_cache =
            fault != CARD_IS_SOUND_IN_RAW_GL && fault != CARD_BLENDS_AS_IF_STRAIGHT,
        .supports_retained_batches = true,
        .can_record_retained_drawable = assay_record_any_material,
        .skips_shared_transform = true,
        .bundle = &methods,
    };
    renderer->binding = (assay_renderer_binding){classes, 1, &renderer->type, &renderer->fault};
    renderer->specimen = (assay_specimen){&renderer->binding, make_samples, 2000};
}
