// Checks of the GL state itself: the promise about the cache, and who uses which texture unit.
#include "crowd.h"

#include "assay/effect.h"

#include <stdio.h>

/// Takes the renderer down each of its paths: live, recorded, patched, clipped and restored.
static assay_status exercise(assay_rig *rig, const assay_crowd_desc *desc) {
    static const assay_vec2 triangle[] = {{5, 5}, {90, 20}, {30, 90}};
    assay_crowd crowd;
    assay_draw_list *list;
    ASSAY_TRY(assay_crowd_gather(rig, desc, &crowd));
    assay_shot shot = assay_crowd_shot(&crowd);
    ASSAY_TRY(assay_rig_draw(rig, &shot, NULL));
    rig->generation = 0;
    shot.replays = crowd.replays;
    ASSAY_TRY(assay_rig_draw(rig, &shot, NULL));
    assay_bundle_patch(rig->backend, rig->bundle, 0, &crowd.placements[1]);
    ASSAY_TRY(assay_rig_begin(rig, &shot, &list));
    ASSAY_TRY(assay_list_push_clip(list, &(assay_clip){.points = triangle, .point_count = 3}));
    ASSAY_TRY(assay_rig_add_nodes(rig, &shot, list));
    ASSAY_TRY(assay_list_pop(list));
    ASSAY_TRY(assay_rig_finish(rig, NULL));
    assay_bundle_destroy(rig->backend, rig->bundle);
    rig->bundle = (assay_bundle){0};
    return assay_rig_draw(rig, &(assay_shot){0}, NULL);
}

static assay_status exercise_all(assay_trial *trial, assay_rig_options options) {
    assay_rig *rig;
    options.count_only = true;
    ASSAY_TRY(assay_rig_open(trial, &options, &rig));
    ASSAY_TRY(exercise(rig, &(assay_crowd_desc){6, ASSAY_CROWD_TEXTURES}));
    return exercise(
        rig, &(assay_crowd_desc){7, ASSAY_CROWD_TEXTURES, .many_looks = true, .recordable = true});
}

// The state cache

static void audit_cache(assay_rig *rig, const assay_call *call) {
    const assay_method method = call->method;
    const bool is_promised = method == ASSAY_METHOD_FLUSH || method == ASSAY_METHOD_UPLOAD ||
                             method == ASSAY_METHOD_RELEASE ||
                             method == ASSAY_METHOD_FLUSH_ROW_PATCHES;
    // The base's `flush` makes the promise for its `prepare`, whatever the type says.
    const bool is_base = method == ASSAY_METHOD_FLUSH && !rig->spy.subject->flush;
    if (!is_promised || !(is_base || rig->spy.type.keeps_state_cache) || rig->trial->has_verdict)
        return;
    if (assay_device_audit_state(rig->device) != ASSAY_OK)
        assay_trial_fail(rig->trial, "after `%s`, %s", is_base ? "prepare" : call->name,
                         rig->error.message);
}

static assay_status state_cache(assay_trial *trial) {
    const assay_renderer_type *type = trial->specimen->binding->type;
    if (type->flush && !type->keeps_state_cache)
        return assay_trial_skip(trial, "the renderer makes no promise about the state cache");
    if (!type->flush && !type->bundle && !(type->batched && type->batched->prepare))
        return assay_trial_skip(trial, "the batched base does all its drawing");
    return exercise_all(trial, (assay_rig_options){.watcher.after = audit_cache});
}

// Texture units. A flush may draw several times, so the draw calls themselves are intercepted.

/// The flush that is running, and the GL names of the textures that it was given.
typedef struct watched_flush {
    assay_rig *rig;
    const assay_batch *batch;
    GLint names[ASSAY_TEXTURE_UNITS];          ///< by the unit that each belongs on, or 0
    const char *samplers[ASSAY_TEXTURE_UNITS]; ///< the material's, likewise
} watched_flush;

/// GL's entry points take no context. Each check has a process to itself, so this is not shared.
static watched_flush watched;

static GLint texture_on(const assay_gl *gl, GLint unit) {
    GLint active = 0, name = 0;
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
    gl->ActiveTexture((GLenum)(GL_TEXTURE0 + unit));
    gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &name);
    gl->ActiveTexture((GLenum)active);
    return name;
}

static GLint name_of(assay_rig *rig, assay_texture texture) {
    assay_texture_bind(rig->resources, texture, 0);
    return texture_on(assay_device_gl(rig->device), 0);
}

static bool note_flush(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_FLUSH)
        return true;
    watched = (watched_flush){rig, call->batch};
    for (uint32_t slot = 0; slot < call->batch->texture_count; slot++)
        watched.names[slot] = name_of(rig, call->batch->textures[slot]);
    const assay_material_info *info = assay_material_query(rig->resources, call->batch->material);
    for (size_t i = 0; info && i < ASSAY_MAX_MATERIAL_TEXTURES && info->desc.textures[i].name;
         i++) {
        watched.samplers[ASSAY_FIRST_RESERVED_UNIT + i] = info->desc.textures[i].name;
        watched.names[ASSAY_FIRST_RESERVED_UNIT + i] = name_of(rig, info->desc.textures[i].texture);
    }
    return true;
}

static void forget_flush(assay_rig *rig, const assay_call *call) {
    (void)rig, (void)call;
    watched.batch = NULL;
}

static bool is_sampler(GLenum type) {
    switch (type) {
    case GL_SAMPLER_2D:
    case GL_SAMPLER_3D:
    case GL_SAMPLER_CUBE:
    case GL_SAMPLER_2D_ARRAY:
    case GL_SAMPLER_2D_SHADOW:
    case GL_INT_SAMPLER_2D:
    case GL_UNSIGNED_INT_SAMPLER_2D: return true;
    default: return false;
    }
}

/// `has_slots` says whether the program also samples the batch's textures by the engine's include.
static void judge_sampler(const assay_gl *gl, const char *sampler, GLint unit, bool has_slots) {
    assay_trial *trial = watched.rig->trial;
    if (unit < 0 || unit >= ASSAY_TEXTURE_UNITS)
        return;
    const bool holds_given = watched.names[unit] && texture_on(gl, unit) == watched.names[unit];
    const bool is_materials = watched.samplers[unit] && !strcmp(watched.samplers[unit], sampler);
    if (holds_given)
        return;
    if (is_materials)
        assay_trial_fail(trial, "another texture was bound over the material's `%s`, on unit %d",
                         sampler, unit);
    else if (unit >= ASSAY_FIRST_RESERVED_UNIT)
        assay_trial_fail(trial, "its sampler `%s` is on unit %d, which belongs to %s", sampler,
                         unit, unit < ASSAY_MAX_TEXTURE_SLOTS ? "the material" : "the shared rows");
    else if (has_slots && watched.names[unit])
        assay_trial_fail(trial,
                         "its sampler `%s` has another texture on unit %d, a slot of the batch",
                         sampler, unit);
}

static void inspect_draw(void) {
    if (!watched.batch)
        return;
    const assay_gl *gl = assay_device_gl(watched.rig->device);
    GLint current = 0, count = 0;
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &current);
    const GLuint program = (GLuint)current;
    if (program)
        gl->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[FILENAME_MAX];
        GLint size, unit;
        GLenum type;
        gl->GetActiveUniform(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        // The engine's own samplers are where it put them. So is an array of the batch's textures.
        if (!is_sampler(type) || !strncmp(name, "assay_", strlen("assay_")) || size > 1)
            continue;
        gl->GetUniformiv(program, gl->GetUniformLocation(program, name), &unit);
        judge_sampler(gl, name, unit, gl->GetUniformLocation(program, "assay_u_textures") >= 0);
    }
}

#define DRIVER(upper, name) ((PFNGL##upper##PROC)fakegl_get_proc_address("gl" #name))

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    inspect_draw();
    DRIVER(DRAWARRAYS, DrawArrays)(mode, first, count);
}

static void draw_arrays_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    inspect_draw();
    DRIVER(DRAWARRAYSINSTANCED, DrawArraysInstanced)(mode, first, count, instances);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *indices) {
    inspect_draw();
    DRIVER(DRAWELEMENTS, DrawElements)(mode, count, type, indices);
}

static void draw_elements_instanced(GLenum mode, GLsizei count, GLenum type, const void *indices,
                                    GLsizei instances) {
    inspect_draw();
    DRIVER(DRAWELEMENTSINSTANCED, DrawElementsInstanced)(mode, count, type, indices, instances);
}

static void draw_range_elements(GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                                const void *indices) {
    inspect_draw();
    DRIVER(DRAWRANGEELEMENTS, DrawRangeElements)(mode, start, end, count, type, indices);
}

static assay_proc intercept_draws(const char *name) {
    static const struct {
        const char *name;
        assay_proc function;
    } draws[] = {
        {"glDrawArrays", (assay_proc)draw_arrays},
        {"glDrawArraysInstanced", (assay_proc)draw_arrays_instanced},
        {"glDrawElements", (assay_proc)draw_elements},
        {"glDrawElementsInstanced", (assay_proc)draw_elements_instanced},
        {"glDrawRangeElements", (assay_proc)draw_range_elements},
    };
    for (size_t i = 0; i < ASSAY_COUNT(draws); i++) {
        if (!strcmp(name, draws[i].name))
            return draws[i].function;
    }
    return fakegl_get_proc_address(name);
}

static assay_status texture_units(assay_trial *trial) {
    return exercise_all(trial, (assay_rig_options){.watcher = {note_flush, forget_flush},
                                                   .get_proc_address = intercept_draws});
}

const assay_checker assay_state_checks[] = {
    {{"state-cache", "A renderer that promises to keep the state cache true does so.",
      "State is changed through assay_device_gl under `keeps_state_cache`, or in `prepare`."},
     state_cache},
    {{"texture-units", "A renderer's own textures keep to its own texture units.",
      "A unit outside those from `texture_slots` to 9 is chosen, or a sampler is left on unit 0."},
     texture_units},
    {{0}},
};
