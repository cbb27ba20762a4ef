// The open pass as GL state: framebuffer, viewport, scissor and stencil test.
//
// The engine's y points down and GL's up. Every target is drawn the way that the surface is, so
// that an edge is decided alike on all of them, and this file is where rectangles turn over.
#include "private.h"

#include <math.h>

bool assay_is_zero(const void *bytes, size_t size) {
    const uint8_t *first = bytes;
    return size == 0 || (*first == 0 && memcmp(first, first + 1, size - 1) == 0);
}

assay_pixel_rect assay_pixel_rect_intersection(assay_pixel_rect a, assay_pixel_rect b) {
    const int32_t x = ASSAY_MAX(a.x, b.x), y = ASSAY_MAX(a.y, b.y);
    const int64_t right = ASSAY_MIN((int64_t)a.x + a.width, (int64_t)b.x + b.width);
    const int64_t bottom = ASSAY_MIN((int64_t)a.y + a.height, (int64_t)b.y + b.height);
    if (right <= x || bottom <= y)
        return (assay_pixel_rect){0};
    return (assay_pixel_rect){x, y, (int32_t)(right - x), (int32_t)(bottom - y)};
}

static int32_t clamp_coordinate(float value) {
    const float far = 1 << 28;
    return (int32_t)ASSAY_CLAMP(value, -far, far);
}

assay_pixel_rect assay_pixel_rect_around(assay_bounds bounds) {
    if (assay_bounds_is_empty(bounds))
        return (assay_pixel_rect){0};
    const int32_t x = clamp_coordinate(floorf(bounds.min_x));
    const int32_t y = clamp_coordinate(floorf(bounds.min_y));
    return (assay_pixel_rect){x, y, clamp_coordinate(ceilf(bounds.max_x)) - x,
                              clamp_coordinate(ceilf(bounds.max_y)) - y};
}

static assay_pixel_rect whole(assay_framebuffer target) {
    return (assay_pixel_rect){0, 0, (int32_t)target.width, (int32_t)target.height};
}

void assay_pass_fill_defaults(assay_pass *pass) {
    if (!pass->label)
        pass->label = "pass";
    if (assay_is_zero(&pass->viewport, sizeof pass->viewport))
        pass->viewport = whole(pass->target);
    if (assay_is_zero(&pass->world_to_pixels, sizeof pass->world_to_pixels))
        pass->world_to_pixels = assay_affine_identity();
    if (!assay_is_zero(&pass->view_projection, sizeof pass->view_projection) ||
        assay_pixel_rect_is_empty(pass->viewport))
        return;
    const float x = 2.0f / (float)pass->viewport.width, y = -2.0f / (float)pass->viewport.height;
    const assay_affine to_clip = {
        x, 0, 0, y, -1 - x * (float)pass->origin_x, 1 - y * (float)pass->origin_y};
    pass->view_projection =
        assay_mat4_from_affine(assay_affine_multiply(to_clip, pass->world_to_pixels));
}

static void set_rect(const assay_device *device, PFNGLVIEWPORTPROC call, assay_pixel_rect *known,
                     assay_pixel_rect rect) {
    rect.width = ASSAY_MAX(rect.width, 0);
    rect.height = ASSAY_MAX(rect.height, 0);
    rect.y = (int32_t)((int64_t)device->pass.pass.target.height - rect.y - rect.height);
    if (!assay_pixel_rect_equal(*known, rect))
        call(rect.x, rect.y, rect.width, rect.height);
    *known = rect;
}

static void set_stencil_level(assay_device *device, uint32_t level) {
    const assay_gl *gl = &device->gl;
    if (device->cache.stencil_level == level)
        return;
    device->cache.stencil_level = level;
    if (level == 0) {
        gl->Disable(GL_STENCIL_TEST);
        return;
    }
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilFunc(GL_EQUAL, (GLint)level, 0xff);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
}

void assay_device_set_pass_state(assay_device *device, const assay_pass_state *state) {
    if (state != &device->pass)
        device->pass = *state;
    if (!state->open)
        return;
    const assay_gl *gl = &device->gl;
    assay_state_cache *cache = &device->cache;
    const assay_framebuffer target = state->pass.target;
    if (cache->framebuffer != target.name) {
        device->target_changes += cache->framebuffer != ASSAY_UNKNOWN;
        cache->framebuffer = target.name;
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, target.name);
    }
    set_rect(device, gl->Viewport, &cache->viewport, state->pass.viewport);
    const bool scissored = !assay_pixel_rect_equal(state->scissor, whole(target));
    assay_device_switch(device, GL_SCISSOR_TEST, &cache->scissor_test, scissored);
    if (scissored)
        set_rect(device, gl->Scissor, &cache->scissor, state->scissor);
    set_stencil_level(device, state->stencil_level);
}

static void clear(assay_device *device, const assay_pass *pass) {
    if (pass->clear) {
        const assay_color color = assay_color_premultiply(pass->clear_color);
        const float channels[] = {(float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
                                  (float)color.a / 255};
        device->gl.ClearBufferfv(GL_COLOR, 0, channels);
    }
    if (pass->clear_depth && pass->target.has_depth_stencil) {
        const float far = 1;
        assay_device_write_depth(device, true);
        device->gl.ClearBufferfv(GL_DEPTH, 0, &far);
    }
}

void assay_device_open_pass(assay_device *device, const assay_pass *pass) {
    assay_pass_state *state = &device->pass;
    *state = (assay_pass_state){.open = true, .pass = *pass};
    assay_pass_fill_defaults(&state->pass);
    state->scissor = assay_pixel_rect_intersection(state->pass.viewport, whole(state->pass.target));
    assay_device_set_pass_state(device, state);
    clear(device, &state->pass);
}

void assay_device_clear_depth(assay_device *device, assay_bounds pixels) {
    const assay_pass_state saved = device->pass;
    assay_pixel_rect area = assay_pixel_rect_around(pixels);
    area.x += saved.pass.viewport.x - saved.pass.origin_x;
    area.y += saved.pass.viewport.y - saved.pass.origin_y;
    device->pass.scissor = assay_pixel_rect_intersection(saved.scissor, area);
    assay_device_set_pass_state(device, &device->pass);
    clear(device, &(assay_pass){.target = saved.pass.target, .clear_depth = true});
    assay_device_set_pass_state(device, &saved);
}

void assay_device_clear_surface(assay_device *device) {
    if (device->surface_cleared)
        return;
    device->surface_cleared = true;
    const assay_pass_state saved = device->pass;
    assay_device_open_pass(device,
                           &(assay_pass){.target = assay_device_backbuffer(device), .clear = true});
    assay_device_set_pass_state(device, &saved);
}

const assay_pass_state *assay_device_pass_state(const assay_device *device) {
    return &device->pass;
}

const assay_pass *assay_device_pass(const assay_device *device) {
    return device->pass.open ? &device->pass.pass : NULL;
}
