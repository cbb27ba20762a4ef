// Copies what a pass has drawn so far.
#include "backdrop.h"

static const char label[] = "model backdrop";

static assay_status make_room(assay_backdrop *backdrop, assay_device *device,
                              assay_pixel_rect area) {
    if (assay_gl_name_get(device, backdrop->framebuffer) && backdrop->area.width == area.width &&
        backdrop->area.height == area.height)
        return ASSAY_OK;
    const assay_gl *gl = assay_device_gl(device);
    assay_backdrop_delete(backdrop, device);
    backdrop->texture = assay_gl_name_create(device, ASSAY_GL_TEXTURE, label);
    const int levels = 32 - __builtin_clz((uint32_t)(area.width | area.height));
    gl->TexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, area.width, area.height);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    ASSAY_TRY(assay_device_check(device, label));
    backdrop->framebuffer = assay_gl_name_create(device, ASSAY_GL_FRAMEBUFFER, label);
    gl->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             backdrop->texture.name, 0);
    return ASSAY_OK;
}

assay_status assay_backdrop_capture(assay_backdrop *backdrop, assay_device *device) {
    const assay_gl *gl = assay_device_gl(device);
    const assay_pass_state saved = *assay_device_pass_state(device);
    const assay_framebuffer source = saved.pass.target;
    assay_pixel_rect area = assay_pixel_rect_intersection(
        saved.pass.viewport,
        (assay_pixel_rect){0, 0, (int32_t)source.width, (int32_t)source.height});
    area.y = (int32_t)source.height - area.y - area.height;
    if (assay_pixel_rect_is_empty(area))
        area = (assay_pixel_rect){0, 0, 1, 1};
    ASSAY_TRY(make_room(backdrop, device, area));
    backdrop->area = area;

    const assay_framebuffer copy = {backdrop->framebuffer.name, (uint32_t)area.width,
                                    (uint32_t)area.height};
    assay_device_open_pass(device, &(assay_pass){label, copy});
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source.name);
    gl->BlitFramebuffer(area.x, area.y, area.x + area.width, area.y + area.height, 0, 0, area.width,
                        area.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    assay_device_set_pass_state(device, &saved);
    assay_device_edit_texture(device, backdrop->texture.name);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    return assay_device_check(device, label);
}

void assay_backdrop_delete(assay_backdrop *backdrop, assay_device *device) {
    assay_gl_name_delete(device, ASSAY_GL_FRAMEBUFFER, &backdrop->framebuffer);
    assay_gl_name_delete(device, ASSAY_GL_TEXTURE, &backdrop->texture);
}
