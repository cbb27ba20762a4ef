// Builds a rig, takes it down, and asks its GPU what happened.
#include "rig.h"

#include "assay/sprite.h"

#include "coat.frag.h"

#include <inttypes.h>

enum {
    /// How many findings, calls or objects the evidence lists.
    LISTED = 4
};

static assay_rig *rig_of(const assay_sample_kit *kit) {
    return (assay_rig *)((char *)kit - offsetof(assay_rig, kit));
}

static assay_status add_sample(const assay_sample_kit *kit, const assay_drawable *drawable) {
    assay_rig *rig = rig_of(kit);
    if (rig->sample_count == ASSAY_MAX_SAMPLES)
        return assay_fail(kit->error, ASSAY_ERROR_LIMIT, "a specimen has at most %d samples",
                          ASSAY_MAX_SAMPLES);
    if (!drawable->type ||
        assay_backend_find_renderer(rig->backend, drawable->type) != rig->renderer)
        return assay_fail(kit->error, ASSAY_ERROR_ARGUMENT,
                          "sample %u is not of a class that the binding draws", rig->sample_count);
    assay_drawable *copy = assay_allocate(1, drawable->type->size);
    const assay_status status =
        copy ? assay_drawable_copy(copy, drawable, kit->error) : assay_fail_memory(kit->error);
    if (status == ASSAY_OK)
        rig->samples[rig->sample_count++] = copy;
    else
        assay_free(copy);
    return status;
}

static assay_status defer(const assay_sample_kit *kit, void (*release)(void *), void *thing) {
    if (ASSAY_PUSH(&rig_of(kit)->deferred, (assay_deferred){release, thing}))
        return ASSAY_OK;
    release(thing);
    return assay_fail_memory(kit->error);
}

static void pin(const assay_sample_kit *kit, uint64_t portrait) {
    rig_of(kit)->pin = portrait;
}

static void waive(const assay_sample_kit *kit, uint32_t properties) {
    assay_rig *rig = rig_of(kit);
    if (rig->sample_count)
        rig->waivers[rig->sample_count - 1] |= properties;
}

bool assay_rig_turn_to(assay_rig *rig, uint32_t sample) {
    assay_trial *trial = rig->trial;
    const bool is_excused = rig->waivers[sample] & trial->property;
    trial->waived = rig->waivers[sample];
    trial->excused |= (uint32_t)is_excused << sample;
    return !is_excused;
}

assay_kit_texels assay_kit_coloring(uint32_t coloring) {
    enum {
        SIDE = ASSAY_KIT_TEXTURE_SIDE,
        STEP = UINT8_MAX / (SIDE - 1),
        TRANSLUCENT = 160,
        /// Each pair of colourings turns red and green further round.
        RED_TURN = 77,
        GREEN_TURN = 131,
    };
    assay_kit_texels texels;
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            const bool light = (x / 4 + y / 4 + coloring) % 2;
            texels.rows[y][x] =
                (assay_color){(uint8_t)(x * STEP + coloring / 2 * RED_TURN),
                              (uint8_t)(y * STEP + coloring / 2 * GREEN_TURN),
                              light ? UINT8_MAX : 0, x < y ? TRANSLUCENT : UINT8_MAX};
        }
    }
    return texels;
}

assay_status assay_rig_paint_texture(assay_rig *rig, assay_kit_texels texels) {
    const assay_pixel_rect all = {0, 0, ASSAY_KIT_TEXTURE_SIDE, ASSAY_KIT_TEXTURE_SIDE};
    return assay_texture_update(rig->resources, rig->kit.texture, all, &texels);
}

assay_status assay_rig_remake_samples(assay_rig *rig, assay_texture texture) {
    rig->kit = (assay_sample_kit){rig->backend, rig->resources, &rig->error, texture,
                                  add_sample,   defer,          pin,         waive};
    rig->sample_count = 0;
    ASSAY_TRY(assay_fail_within(&rig->error, rig->trial->specimen->make_samples(&rig->kit),
                                "making the samples"));
    return rig->sample_count ? ASSAY_OK
                             : assay_trial_fail(rig->trial, "the specimen has no sample");
}

static assay_status make_samples(assay_rig *rig) {
    const assay_kit_texels texels = assay_kit_coloring(0);
    const assay_texture_desc desc = {"samples", ASSAY_KIT_TEXTURE_SIDE, ASSAY_KIT_TEXTURE_SIDE,
                                     .pixels = &texels};
    assay_texture texture;
    ASSAY_TRY(assay_texture_create(rig->resources, &desc, &texture));
    return assay_rig_remake_samples(rig, texture);
}

assay_status assay_rig_make_coat(assay_rig *rig,
                                 const assay_color colors[ASSAY_MAX_MATERIAL_TEXTURES],
                                 assay_material *coat) {
    assay_material_desc desc = {
        .label = "coat",
        .fragment_source = coat_frag,
        .uniforms = {{"certify_u_color", {1, 1, 1, 1}}},
        .textures = {{"certify_u_0"}, {"certify_u_1"}, {"certify_u_2"}, {"certify_u_3"}},
    };
    for (size_t i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES; i++) {
        const assay_texture_desc texel = {"coat", 1, 1, .pixels = &colors[i]};
        ASSAY_TRY(assay_texture_create(rig->resources, &texel, &desc.textures[i].texture));
    }
    return assay_material_create(rig->resources, &desc, coat);
}

static bool binds_sprites(const assay_renderer_binding *binding) {
    for (uint32_t i = 0; i < binding->class_count; i++) {
        if (binding->classes[i] == &assay_sprite_class)
            return true;
    }
    return false;
}

static assay_status make_backend(assay_rig *rig, const assay_rig_options *options) {
    const assay_renderer_binding *binding = rig->trial->specimen->binding;
    assay_spy_init(&rig->spy, binding, options->watcher);
    const assay_renderer_binding bindings[] = {rig->spy.binding, assay_intruder_binding,
                                               assay_bystander_binding, assay_sprite_binding};
    const uint32_t count = (uint32_t)ASSAY_COUNT(bindings) - binds_sprites(binding);
    const assay_backend_desc desc = {rig->resources, bindings, count, options->backend};
    ASSAY_TRY(assay_backend_create(&desc, &rig->backend));
    if (binding->class_count)
        rig->renderer = assay_backend_find_renderer(rig->backend, binding->classes[0]);
    if (!rig->renderer)
        return assay_trial_fail(rig->trial, "the binding has no class, or declined the backend");
    return assay_frame_create(rig->backend, &rig->frame);
}

assay_status assay_rig_open(assay_trial *trial, const assay_rig_options *options, assay_rig **rig) {
    static const assay_rig_options usual;
    options = options ? options : &usual;
    assay_rig *made = *rig = ASSAY_NEW(assay_rig);
    if (!made)
        return ASSAY_ERROR_MEMORY;
    made->trial = trial;
    trial->error = &made->error;
    const fakegl_driver_desc gpu = {
        .error = &made->error,
        .threads = 1,
        .count_only = options->count_only,
        .strict = true,
        .keep_calls = true,
        .fence_delay = FAKEGL_DEFAULT_FENCE_DELAY,
    };
    ASSAY_TRY(assay_fake_driver_open(&gpu, &made->driver));
    made->gpu = assay_fake_driver_gpu(&made->driver);
    const assay_device_desc device = {
        options->get_proc_address ? options->get_proc_address : made->driver.get_proc_address,
        made->driver.display, ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE, .error = &made->error};
    ASSAY_TRY(assay_device_create(&device, &made->device));
    ASSAY_TRY(assay_resources_create(made->device, &made->resources));
    ASSAY_TRY(make_backend(made, options));
    return make_samples(made);
}

void assay_rig_close(assay_rig *rig) {
    for (size_t i = 0; i < ASSAY_MAX_SAMPLES; i++) {
        if (rig->samples[i])
            assay_drawable_release(rig->samples[i]);
        assay_free(rig->samples[i]);
        rig->samples[i] = NULL;
    }
    while (rig->deferred.count) {
        const assay_deferred last = rig->deferred.items[--rig->deferred.count];
        last.release(last.thing);
    }
    assay_frame_destroy(rig->frame);
    assay_backend_destroy(rig->backend);
    assay_resources_destroy(rig->resources);
    assay_device_destroy(rig->device);
    rig->frame = NULL;
    rig->backend = NULL;
    rig->resources = NULL;
    rig->device = NULL;
}

bool assay_find_finding(fakegl_driver *gpu, bool with_leaks, size_t *index,
                        fakegl_finding *finding) {
    while (fakegl_driver_finding(gpu, (*index)++, finding)) {
        if (finding->kind != FAKEGL_FINDING_NONPORTABLE_SHADER &&
            (with_leaks || finding->kind != FAKEGL_FINDING_LEAK))
            return true;
    }
    return false;
}

assay_status assay_rig_require_no_findings(assay_rig *rig) {
    assay_status verdict = ASSAY_OK;
    fakegl_finding finding;
    size_t index = 0;
    if (rig->trial->has_verdict)
        return ASSAY_OK;
    for (int i = 0; i < LISTED && assay_find_finding(rig->gpu, !rig->device, &index, &finding);
         i++) {
        verdict = assay_trial_fail(rig->trial, "the GPU has findings");
        assay_trial_note(rig->trial, "%s at call %" PRIu64 ", %s: %s%s%s",
                         fakegl_finding_name(finding.kind), finding.call, finding.function,
                         finding.message, *finding.location ? "; from " : "", finding.location);
    }
    return verdict;
}

void assay_rig_note_calls(assay_rig *rig, const assay_call *call) {
    fakegl_call made;
    const uint64_t shown = ASSAY_MIN(call->spent.calls, 2 * LISTED);
    for (uint64_t i = 1; i <= shown; i++) {
        if (fakegl_driver_call(rig->gpu, call->before.calls + call->spent.calls - shown + i, &made))
            assay_trial_note(rig->trial, "call %" PRIu64 ": %s", made.index, made.text);
    }
}

typedef struct object_list {
    assay_trial *trial;
    uint64_t after_call;
    uint32_t count;
} object_list;

static void note_object(void *user, const fakegl_live_object *object) {
    object_list *list = user;
    if (object->call > list->after_call && list->count++ < LISTED)
        assay_trial_note(list->trial, "%s %u \"%s\", made by %s at call %" PRIu64,
                         fakegl_object_type_name(object->type), object->name, object->label,
                         object->function, object->call);
}

assay_status assay_rig_require_no_growth(assay_rig *rig, const fakegl_counters *mark,
                                         const char *claim) {
    const uint64_t alive = fakegl_driver_counters(rig->gpu).live_objects;
    if (alive <= mark->live_objects)
        return ASSAY_OK;
    const assay_status verdict = assay_trial_fail(
        rig->trial, "%s: %" PRIu64 " GL objects are alive where there were %" PRIu64, claim, alive,
        mark->live_objects);
    fakegl_driver_live_objects(rig->gpu, note_object, &(object_list){rig->trial, mark->calls});
    return verdict;
}
