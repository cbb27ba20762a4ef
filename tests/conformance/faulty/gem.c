// The gem renderer. Without its `HAS(...)` branches, it keeps every rule.
#include "gem.h"

#include "assay/rows.h"

#include "gem.frag.h"
#include "gem.vert.h"
#include "gem_dim.frag.h"

#include <stdlib.h>
#include <unistd.h>

#define HAS(fault) (*(const gem_fault *)assay_renderer_options(renderer) == GEM_##fault)

enum {
    ROWS_UNIT = 1,
    FIXED_CAPACITY = 1024,
    SCRATCH_SIDE = 4,
};

typedef struct instance {
    uint32_t row;
    float radius;
    assay_color color;
} instance;

typedef struct own_row {
    float transform[8], tint[4];
} own_row;

typedef struct state {
    assay_shader *shader;
    GLuint corners;
    bool corners_uploaded;
    assay_target scratch; ///< for a child pass
    void *memory;

    // Only faults use the rest.
    assay_coordinator *coordinator;
    bool bound;
    uint32_t nodes_rendered;
} state;

typedef struct bundle {
    assay_renderer_bundle base;
    assay_row_store *rows;
    uint32_t patch_count;
    float camera_x;
    bool has_camera;
} bundle;

static const float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};

static assay_device *device_of(const assay_renderer *renderer) {
    return assay_backend_device(assay_renderer_backend(renderer));
}

static const assay_gl *gl_of(const assay_renderer *renderer) {
    return assay_device_gl(device_of(renderer));
}

static assay_resources *resources_of(const assay_renderer *renderer) {
    return assay_backend_resources(assay_renderer_backend(renderer));
}

static GLuint *corners_of(const assay_renderer *renderer) {
    static GLuint everyones;
    return HAS(KEEPS_A_STATIC_BUFFER) ? &everyones
                                      : &((state *)assay_renderer_state(renderer))->corners;
}

// Lifecycle

static assay_status create(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    own->memory = malloc(sizeof corners);
    const assay_target_desc scratch = {"gem scratch", SCRATCH_SIDE, SCRATCH_SIDE};
    return assay_target_create(resources_of(renderer), &scratch, &own->scratch);
}

static void destroy(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    assay_target_destroy(resources_of(renderer), own->scratch);
    free(own->memory);
    if (!HAS(FREES_TWICE))
        own->memory = NULL;
}

static assay_status connect_gem(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    if (own->shader && !HAS(CONNECTS_AGAIN))
        return ASSAY_OK;
    if (!*corners_of(renderer) || HAS(CONNECTS_AGAIN) || HAS(KEEPS_A_DELETED_NAME))
        *corners_of(renderer) =
            assay_device_create_object(device_of(renderer), ASSAY_GL_BUFFER, "gem corners");
    assay_shader_desc desc = {"gem", gem_vert, HAS(HAS_A_BROKEN_SHADER) ? "void" : gem_frag};
    if (HAS(IS_SOUND_ON_SHARED_ROWS) || HAS(READS_ROWS_THAT_IT_SKIPS))
        desc.preamble = "#define SHARED_ROWS\n";
    if (HAS(FETCHES_ROWS_ITSELF))
        desc.preamble = "#define FETCHED_ROWS\n";
    return assay_shader_create(assay_renderer_backend(renderer), &desc, &own->shader);
}

static void disconnect_gem(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    GLuint *name = corners_of(renderer);
    assay_shader_destroy(own->shader);
    own->shader = NULL;
    own->corners_uploaded &= HAS(KEEPS_ITS_UPLOADED_FLAG);
    if (HAS(KEEPS_A_NAME_THROUGH_A_LOSS) && !gl_of(renderer)->IsBuffer(*name))
        return;
    if (HAS(FORGETS_ITS_BUFFER))
        *name = 0;
    else if (HAS(KEEPS_A_DELETED_NAME))
        gl_of(renderer)->DeleteBuffers(1, name);
    else
        assay_device_delete_object(device_of(renderer), ASSAY_GL_BUFFER, name);
}

// Extraction

static own_row pack(const assay_renderer *renderer, const assay_placement *placement) {
    const assay_affine t = placement->transform;
    const assay_color c =
        HAS(BAKES_IN_THE_TINT) ? (assay_color){255, 255, 255, 255} : placement->tint;
    const float scale = c.a / (255.0F * 255.0F);
    return (own_row){
        {t.a, t.b, t.c, t.d, HAS(IGNORES_ITS_POSITION) ? 40 : t.tx, t.ty, (float)placement->snap},
        {c.r * scale, c.g * scale, c.b * scale, c.a / 255.0F}};
}

static assay_status add_row(assay_renderer *renderer, bundle *own, const assay_placement *placement,
                            uint32_t row) {
    const assay_row_store_desc desc = {"gem rows", ASSAY_FORMAT_RGBA32F, 3};
    if (!own->rows)
        ASSAY_TRY(assay_row_store_create(assay_renderer_backend(renderer), &desc, &own->rows));
    // The rows of other renderers' nodes are filled in too, so that a row is its own index.
    const uint32_t count = row + 1 - assay_row_store_count(own->rows);
    own_row *added = assay_row_store_append(own->rows, count);
    for (uint32_t i = 0; added && i < count; i++)
        added[i] = pack(renderer, placement);
    return added ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    state *own = assay_renderer_state(renderer);
    const gem *shown = (const gem *)drawable;
    own->bound = false;
    own->nodes_rendered = row + 1;
    if (shown->flickers)
        assay_list_poison(list, "a gem flickers");
    if (HAS(READS_THE_VIEW))
        assay_list_read_view(list);
    if (HAS(CALLS_GL_IN_RENDER))
        gl_of(renderer)->IsBuffer(own->corners);
    ASSAY_TRY(add_row(renderer, (bundle *)assay_list_renderer_bundle(list), placement, row));
    if (HAS(SKIPS_INVISIBLE_NODES_LIVE) && !placement->tint.a && !assay_list_is_recording(list))
        return ASSAY_OK;

    const assay_item item = assay_item_for(drawable, (assay_texture){0});
    instance *emitted = assay_list_emit(list, &item, 1);
    if (!emitted && !HAS(WRITES_THROUGH_NULL))
        return assay_list_status(list);
    *emitted = (instance){row, shown->radius * (HAS(OUTGROWS_ITS_BOUNDS) ? 1.5F : 1), shown->color};
    if (HAS(BAKES_IN_THE_TINT))
        emitted->color = placement->tint;
    if (HAS(PAINTS_NOTHING) || (HAS(DRAWS_NO_SUBCLASS) && drawable->type != &gem_class))
        emitted->radius = 0;
    if (HAS(BAKES_IN_A_UNIFORM) && item.material.id)
        emitted->radius *=
            *assay_material_query(resources_of(renderer), item.material)->desc.uniforms->values;
    return ASSAY_OK;
}

static bool admits(assay_renderer *renderer, const assay_drawable *drawable) {
    state *own = assay_renderer_state(renderer);
    if (HAS(CHANGES_ITS_VERDICT))
        return own->nodes_rendered > 0;
    return HAS(POISONS_WITHOUT_A_VETO) || !((const gem *)drawable)->flickers;
}

// The bundle

static void reset(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    assay_row_store_clear(((bundle *)base)->rows);
    ((bundle *)base)->has_camera = false;
}

static assay_status upload(assay_renderer *renderer, assay_renderer_bundle *base) {
    bool grew = false;
    if (HAS(LEAKS_FROM_ITS_BUNDLE) && !base->generation)
        assay_device_create_object(device_of(renderer), ASSAY_GL_BUFFER, "gem extras");
    const assay_status status = assay_row_store_upload(((bundle *)base)->rows, &grew);
    base->generation += grew && !HAS(GROWS_UNBUMPED);
    if (HAS(RESTORES_THE_SAME_GENERATION))
        base->generation = assay_row_store_count(((bundle *)base)->rows);
    return status;
}

static void release(assay_renderer *renderer, assay_renderer_bundle *base) {
    assay_row_store_release(((bundle *)base)->rows);
    base->generation += !HAS(RELEASES_UNBUMPED);
}

static void destroy_bundle(assay_renderer *renderer, assay_renderer_bundle *base) {
    (void)renderer;
    assay_row_store_destroy(((bundle *)base)->rows);
}

static void patch_transform(assay_renderer *renderer, assay_renderer_bundle *base, uint32_t row,
                            const assay_placement *placement) {
    const own_row packed = pack(renderer, placement);
    assay_row_store_patch(((bundle *)base)->rows, row, 0, packed.transform,
                          sizeof packed.transform);
    ((bundle *)base)->patch_count++;
    base->generation += HAS(BUMPS_ON_A_PATCH);
    if (HAS(CALLS_GL_IN_A_PATCH))
        gl_of(renderer)->Flush();
}

static void patch_tint(assay_renderer *renderer, assay_renderer_bundle *base, uint32_t row,
                       assay_color tint) {
    const own_row packed = pack(renderer, &(assay_placement){.tint = tint});
    assay_row_store_patch(((bundle *)base)->rows, row, offsetof(own_row, tint), packed.tint,
                          sizeof packed.tint);
}

static assay_status flush_patches(assay_renderer *renderer, assay_renderer_bundle *base) {
    bundle *own = (bundle *)base;
    for (; HAS(UPLOADS_EACH_ROW) && own->patch_count; own->patch_count--) {
        assay_device_bind_array_buffer(device_of(renderer), *corners_of(renderer));
        gl_of(renderer)->BufferSubData(GL_ARRAY_BUFFER, 0, sizeof corners, corners);
    }
    if (HAS(UPLOADS_ALL_ROWS))
        assay_row_store_release(own->rows);
    return HAS(DROPS_PATCHES) ? ASSAY_OK : assay_row_store_upload(own->rows, NULL);
}

// Execution

static assay_status upload_corners(assay_renderer *renderer) {
    state *own = assay_renderer_state(renderer);
    const assay_gl *gl = gl_of(renderer);
    assay_device_bind_array_buffer(device_of(renderer), *corners_of(renderer));
    if (own->corners_uploaded && HAS(WRITES_IN_FLIGHT)) {
        float *mapped = gl->MapBufferRange(GL_ARRAY_BUFFER, 0, sizeof *corners,
                                           GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
        if (mapped)
            *mapped = *corners;
        gl->UnmapBuffer(GL_ARRAY_BUFFER);
    }
    if (own->corners_uploaded)
        return ASSAY_OK;
    gl->BufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    if (!HAS(IGNORES_A_FAILED_ALLOCATION))
        ASSAY_TRY(assay_device_check(device_of(renderer), "gem corners"));
    own->corners_uploaded = true;
    return ASSAY_OK;
}

static assay_status draw_nothing(void *user) {
    (void)user;
    return ASSAY_OK;
}

static assay_status clear_scratch(assay_renderer *renderer) {
    const state *own = assay_renderer_state(renderer);
    assay_pass pass = {"gem scratch", .clear = true};
    ASSAY_TRY(assay_target_framebuffer(resources_of(renderer), own->scratch, false, &pass.target));
    return assay_backend_with_child_pass(assay_renderer_backend(renderer), &pass, draw_nothing,
                                         NULL);
}

static void disturb_the_pass(assay_renderer *renderer) {
    const assay_gl *gl = gl_of(renderer);
    uint32_t width, height;
    assay_device_size(device_of(renderer), &width, &height);
    if (HAS(RAISES_A_GL_ERROR))
        gl->LineWidth(0);
    if (HAS(DISABLES_THE_SCISSOR))
        gl->Disable(GL_SCISSOR_TEST);
    if (HAS(DISABLES_THE_STENCIL))
        gl->Disable(GL_STENCIL_TEST);
    if (HAS(TAKES_THE_SURFACES_VIEWPORT))
        gl->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    if (HAS(BINDS_THE_BACKBUFFER))
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (HAS(MAKES_A_BUFFER_EACH_FLUSH))
        assay_device_create_object(device_of(renderer), ASSAY_GL_BUFFER, "gem staging");
}

static assay_status bind(assay_renderer *renderer, assay_batch batch) {
    const state *own = assay_renderer_state(renderer);
    bundle *stored = (bundle *)batch.bundle;
    assay_program *program;
    if (HAS(IGNORES_THE_GROUP) && batch.replayed)
        batch.group = assay_affine_identity();
    ASSAY_TRY(assay_shader_use_batch(own->shader, &batch, &program));
    assay_row_store_bind(stored->rows, ROWS_UNIT);
    assay_program_set_scalar(program, "u_rows", ROWS_UNIT);

    const float camera_x = assay_device_pass(device_of(renderer))->world_to_pixels.tx;
    stored->camera_x = stored->has_camera ? stored->camera_x : camera_x;
    stored->has_camera = true;
    const float shift[2] = {HAS(BAKES_IN_THE_CAMERA) ? stored->camera_x - camera_x : 0};
    assay_program_set(program, "u_shift", shift, 2);
    assay_device_set_draw_state(device_of(renderer),
                                (assay_draw_state){(assay_blend_function)batch.blend});
    return ASSAY_OK;
}

static assay_status draw(assay_renderer *renderer, const assay_batch *batch) {
    static const assay_attribute per_instance[] = {
        {0, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, row)},
        {1, ASSAY_COMPONENT_FLOAT, 1, offsetof(instance, radius)},
        {2, ASSAY_COMPONENT_UNORM8, 4, offsetof(instance, color)},
        {0},
    };
    static const assay_attribute per_vertex[] = {{3, ASSAY_COMPONENT_FLOAT, 2, 0}, {0}};
    state *own = assay_renderer_state(renderer);
    if (!own->bound || !HAS(BINDS_ONCE_A_FRAME))
        ASSAY_TRY(bind(renderer, *batch));
    own->bound = true;
    const assay_vertex_stream streams[] = {
        {batch->buffer, batch->buffer_offset, sizeof(instance), true, per_instance},
        {*corners_of(renderer), 0, 2 * sizeof *corners, false, per_vertex},
    };
    assay_device_set_vertex_input(device_of(renderer), streams, 2, 0);
    disturb_the_pass(renderer);
    uint32_t count = batch->instance_count;
    if (HAS(KEEPS_DATA_IN_ITS_STATE) && count &&
        ((const instance *)batch->instances)->row >= own->nodes_rendered)
        count = 0;
    if (HAS(HAS_A_FIXED_CAPACITY) && count > FIXED_CAPACITY)
        count = FIXED_CAPACITY;
    gl_of(renderer)->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    return ASSAY_OK;
}

static assay_status draw_in_scissor(assay_renderer *renderer, const assay_batch *batch) {
    const assay_pixel_rect everywhere = {-1000, -1000, 3000, 3000};
    state *own = assay_renderer_state(renderer);
    if (!own->coordinator || !HAS(CACHES_THE_COORDINATOR))
        own->coordinator = assay_backend_coordinator(assay_renderer_backend(renderer));
    if (!own->coordinator && !HAS(NEEDS_THE_COORDINATOR))
        return draw(renderer, batch);
    ASSAY_TRY(assay_coordinator_push_scissor(own->coordinator, everywhere));
    const assay_status status = draw(renderer, batch);
    if (!HAS(LEAVES_A_SCISSOR_OPEN))
        ASSAY_TRY(assay_coordinator_pop_scissor(own->coordinator));
    if (HAS(ENDS_THE_ENGINES_PASS))
        assay_coordinator_end_pass(own->coordinator);
    return status;
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    const state *own = assay_renderer_state(renderer);
    while (!batch->instance_count && HAS(HANGS_ON_AN_EMPTY_BATCH))
        pause();
    if (!batch->instance_count && HAS(EXITS_ON_AN_EMPTY_BATCH))
        _exit(0);
    if (!own->shader && HAS(FAILS_UNCONNECTED))
        return ASSAY_ERROR_STATE;
    if ((!own->shader && !HAS(FLUSHES_UNCONNECTED)) ||
        (!batch->instance_count && !HAS(DRAWS_AN_EMPTY_BATCH)))
        return ASSAY_OK;
    ASSAY_TRY(upload_corners(renderer));
    ASSAY_TRY(clear_scratch(renderer));
    return draw_in_scissor(renderer, batch);
}

// The descriptors

static assay_bounds bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const float radius = ((const gem *)drawable)->radius;
    return (assay_bounds){-radius, -radius, radius, radius};
}

const assay_drawable_class gem_class = {.name = "gem", .size = sizeof(gem), .bounds = bounds};

static assay_status make_samples(const assay_sample_kit *kit) {
    ASSAY_TRY(kit->add(kit, &(gem){{&gem_class}, 16, {200, 40, 90, 255}}.drawable));
    const assay_material_desc dim = {"dim", NULL, gem_dim_frag, {{"u_level", {0.75F}}}};
    gem dimmed = {{&gem_class}, 11, {10, 90, 120, 128}};
    ASSAY_TRY(assay_material_create(kit->resources, &dim, &dimmed.drawable.material));
    ASSAY_TRY(kit->add(kit, &dimmed.drawable));
    return kit->add(kit, &(gem){{&gem_class}, 7, {250, 220, 30, 255}, true}.drawable);
}

void gem_renderer_init(gem_renderer *renderer, gem_fault fault) {
    static const assay_drawable_class *const classes[] = {&gem_class};
    static const assay_bundle_methods patchable = {
        sizeof(bundle), reset,           upload,     release,
        destroy_bundle, patch_transform, patch_tint, flush_patches,
    };
    static const assay_bundle_methods plain = {sizeof(bundle), reset, upload, release,
                                               destroy_bundle};
    const bool opts_in = fault != GEM_OPTS_OUT_OF_EVERYTHING;
    renderer->fault = fault;
    renderer->type = (assay_renderer_type){
        .name = "gem",
        .state_size = sizeof(state),
        .instance_size = sizeof(instance),
        .create = create,
        .connect = connect_gem,
        .disconnect = disconnect_gem,
        .destroy = destroy,
        .render = render,
        .flush = flush,
        .keeps_state_cache =
            opts_in && (fault < GEM_DISABLES_THE_SCISSOR || fault > GEM_BINDS_THE_BACKBUFFER),
        .supports_retained_batches = opts_in,
        .admits_retained_recording = opts_in ? admits : NULL,
        .can_record_retained_drawable = opts_in ? assay_record_any_material : NULL,
        .skips_shared_transform =
            fault != GEM_IS_SOUND_ON_SHARED_ROWS && fault != GEM_FETCHES_ROWS_ITSELF,
        .bundle = opts_in ? &patchable : &plain,
    };
    renderer->binding = (assay_renderer_binding){classes, 1, &renderer->type, &renderer->fault};
    renderer->specimen = (assay_specimen){&renderer->binding, make_samples, 2000};
}
