// Sprite sheets, and which of their frames a moment of an animation shows.
#include "pieces/pieces.h"

#include "base/float_state.h"
#include "base/map.h"

enum {
    DEFAULT_FRAME_RATE = 10
};

struct assay_sheet {
    assay_sheet_desc desc;
    assay_arena arena;
    /// The described animations, then one for each frame, then one of all frames.
    assay_sheet_animation *animations;
    assay_map by_name; ///< positions among those
};

static assay_status check_region(const assay_resources *resources, const assay_sheet_frame *frame,
                                 assay_texture texture) {
    assay_error *error = assay_resources_error(resources);
    const assay_texture_info *info = assay_texture_query(resources, texture);
    if (!info)
        return assay_fail(error, ASSAY_ERROR_HANDLE, "its texture does not exist");
    const assay_rect at = frame->region;
    const float width = frame->rotated ? at.height : at.width;
    const float height = frame->rotated ? at.width : at.height;
    if (!(at.x >= 0 && at.y >= 0 && width >= 0 && height >= 0 &&
          at.x + width <= (float)info->desc.width && at.y + height <= (float)info->desc.height))
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "%gx%g at (%g, %g) leaves \"%s\", which is %ux%u", width, height, at.x,
                          at.y, info->desc.label, info->desc.width, info->desc.height);
    return ASSAY_OK;
}

/// Frames with no texture are held against `stand_in`, if that is not zero.
static assay_status check_frames(const assay_resources *resources, const assay_sheet_desc *desc,
                                 assay_texture stand_in) {
    assay_error *error = assay_resources_error(resources);
    for (uint32_t i = 0; i < desc->frame_count; i++) {
        const assay_sheet_frame *frame = &desc->frames[i];
        const assay_texture texture = frame->texture.id ? frame->texture : stand_in;
        assay_status status = ASSAY_OK;
        if (texture.id || !desc->missing_image || desc->frames[0].texture.id)
            status = check_region(resources, frame, texture);
        if (status == ASSAY_OK && !(frame->duration >= 0 && isfinite(frame->duration)))
            status = assay_fail(error, ASSAY_ERROR_FORMAT, "%g is no duration", frame->duration);
        ASSAY_TRY(assay_fail_within(error, status, "frame %u, \"%s\"", i,
                                    frame->name ? frame->name : ""));
    }
    return ASSAY_OK;
}

static assay_status check(const assay_resources *resources, const assay_sheet_desc *desc) {
    assay_error *error = assay_resources_error(resources);
    if (desc->frame_count == 0)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "the sheet has no frames");
    ASSAY_TRY(check_frames(resources, desc, (assay_texture){0}));
    uint64_t step_count = 0;
    for (uint32_t i = 0; i < desc->animation_count; i++) {
        const assay_sheet_animation *animation = &desc->animations[i];
        if (!animation->name || animation->step_count == 0)
            return assay_fail(error, ASSAY_ERROR_FORMAT, "animation %u has no name or no steps", i);
        step_count += animation->step_count;
        if (step_count > ASSAY_MAX_SHEET_STEPS)
            return assay_fail(error, ASSAY_ERROR_LIMIT,
                              "the animations pass their limit of %d steps", ASSAY_MAX_SHEET_STEPS);
        for (uint32_t step = 0; step < animation->step_count; step++) {
            if (animation->steps[step] >= desc->frame_count)
                return assay_fail(error, ASSAY_ERROR_FORMAT,
                                  "animation \"%s\" shows frame %u, and there are %u",
                                  animation->name, animation->steps[step], desc->frame_count);
        }
    }
    return ASSAY_OK;
}

/// Copies a name, and lets it lead to an animation unless it is taken.
static bool add_name(assay_sheet *sheet, const char **name, size_t animation) {
    *name = assay_arena_string(&sheet->arena, *name);
    return *name && (assay_map_find_string(&sheet->by_name, *name) ||
                     assay_map_put_string(&sheet->by_name, *name, animation));
}

static bool copy(assay_sheet *sheet, const assay_sheet_desc *desc) {
    assay_arena *arena = &sheet->arena;
    const size_t named = desc->animation_count, count = desc->frame_count;
    assay_sheet_frame *frames = ASSAY_ARENA_NEW(arena, assay_sheet_frame, count);
    uint32_t *in_order = ASSAY_ARENA_NEW(arena, uint32_t, count);
    sheet->animations = ASSAY_ARENA_NEW(arena, assay_sheet_animation, named + count + 1);
    sheet->desc = (assay_sheet_desc){assay_arena_string(arena, desc->label), frames,
                                     desc->frame_count, sheet->animations, desc->animation_count};
    if (!desc->frames[0].texture.id)
        sheet->desc.missing_image = assay_arena_string(arena, desc->missing_image);
    if (!desc->frames[0].texture.id && !sheet->desc.missing_image)
        return false;
    if (!frames || !in_order || !sheet->animations || !sheet->desc.label)
        return false;
    for (size_t i = 0; i < named; i++) {
        assay_sheet_animation *animation = &sheet->animations[i];
        *animation = desc->animations[i];
        uint32_t *steps = ASSAY_ARENA_NEW(arena, uint32_t, animation->step_count);
        if (!steps || !add_name(sheet, &animation->name, i))
            return false;
        animation->steps = memcpy(steps, animation->steps, animation->step_count * sizeof *steps);
    }
    for (uint32_t i = 0; i < count; i++) {
        frames[i] = desc->frames[i];
        if (frames[i].size.x == 0 && frames[i].size.y == 0)
            frames[i].size = (assay_vec2){frames[i].region.width, frames[i].region.height};
        if (frames[i].name && !add_name(sheet, &frames[i].name, named + i))
            return false;
        in_order[i] = i;
        sheet->animations[named + i] = (assay_sheet_animation){frames[i].name, &in_order[i], 1};
    }
    sheet->animations[named + count] = (assay_sheet_animation){NULL, in_order, desc->frame_count};
    return true;
}

assay_status assay_sheet_create(assay_resources *resources, const assay_sheet_desc *desc,
                                assay_sheet **sheet) {
    *sheet = NULL;
    ASSAY_TRY(check(resources, desc));
    assay_sheet *made = ASSAY_NEW(assay_sheet);
    if (!made || !copy(made, desc)) {
        assay_sheet_destroy(made);
        return assay_fail_memory(assay_resources_error(resources));
    }
    *sheet = made;
    return ASSAY_OK;
}

void assay_sheet_destroy(assay_sheet *sheet) {
    if (!sheet)
        return;
    assay_map_free(&sheet->by_name);
    assay_arena_free(&sheet->arena);
    assay_free(sheet);
}

const assay_sheet_desc *assay_sheet_query(const assay_sheet *sheet) {
    return &sheet->desc;
}

assay_status assay_animated_sprite_check(const assay_animated_sprite *sprite,
                                         const assay_resources *resources) {
    const assay_sheet_desc *desc = sprite->sheet ? &sprite->sheet->desc : NULL;
    if (!desc || !desc->missing_image)
        return ASSAY_OK;
    return sprite->texture.id ? check_frames(resources, desc, sprite->texture)
                              : assay_fail(assay_resources_error(resources), ASSAY_ERROR_NOT_FOUND,
                                           "%s", desc->missing_image);
}

static const assay_sheet_animation *animation_of(const assay_animated_sprite *sprite) {
    const assay_sheet *sheet = sprite->sheet;
    if (!sheet)
        return NULL;
    if (!sprite->animation)
        return &sheet->animations[sheet->desc.animation_count + sheet->desc.frame_count];
    const uint64_t *position = assay_map_find_string(&sheet->by_name, sprite->animation);
    return position ? &sheet->animations[*position] : NULL;
}

static double duration_of(const assay_animated_sprite *sprite, uint32_t frame) {
    const double own = sprite->sheet->desc.frames[frame].duration;
    return own > 0 ? own : 1.0 / (sprite->frame_rate > 0 ? sprite->frame_rate : DEFAULT_FRAME_RATE);
}

/// Before its beginning, an endless animation is in an earlier round, and any other at its start.
static uint32_t step_at(const assay_animated_sprite *sprite, const assay_sheet_animation *animation,
                        double time) {
    const uint32_t last = animation->step_count - 1, rounds = sprite->once ? 1 : animation->rounds;
    double length = 0;
    for (uint32_t step = 0; step <= last; step++)
        length += duration_of(sprite, animation->steps[step]);
    time += ASSAY_TIME_SLACK;
    if (rounds && (time < 0 || time >= rounds * length))
        return time < 0 ? 0 : last;
    time -= floor(time / length) * length;
    uint32_t step = 0;
    for (; step < last && time >= duration_of(sprite, animation->steps[step]); step++)
        time -= duration_of(sprite, animation->steps[step]);
    return step;
}

const assay_sheet_frame *assay_animated_sprite_frame(const assay_animated_sprite *sprite,
                                                     double time) {
    const assay_sheet_animation *animation = animation_of(sprite);
    if (!animation)
        return NULL;
    const assay_float_state callers = assay_float_state_enter();
    const uint32_t step = step_at(sprite, animation, time);
    assay_float_state_leave(callers);
    return &sprite->sheet->desc.frames[animation->steps[step]];
}
