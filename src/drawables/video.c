// Video: keeping a sprite's texture at the frame for a time.
#include "assay/video.h"

#include "common/common.h"

const assay_drawable_class assay_video_class = {
    .name = "video",
    .parent = &assay_sprite_class,
    .size = sizeof(assay_video),
};

static uint64_t frame_at(const assay_video_source *source, double time) {
    const double exact_integers = 0x1p53,
                 count = floor((time + ASSAY_TIME_SLACK) * source->frame_rate);
    const uint64_t frame = (uint64_t)ASSAY_CLAMP(count, 0, exact_integers);
    if (source->frame_count == 0)
        return frame;
    return source->loop ? frame % source->frame_count : ASSAY_MIN(frame, source->frame_count - 1);
}

static assay_status show(assay_video *video, assay_resources *resources, assay_image picture) {
    assay_texture *texture = &video->sprite.texture;
    const assay_texture_desc desc = {"video", picture.width, picture.height,
                                     .pixels = picture.pixels, .filter = video->source.filter};
    if (!texture->id)
        return assay_texture_create(resources, &desc, texture);
    const assay_texture_info *old = assay_texture_query(resources, *texture);
    if (!old || old->desc.width != desc.width || old->desc.height != desc.height ||
        old->desc.filter != desc.filter)
        return assay_texture_replace(resources, *texture, &desc);
    const assay_pixel_rect whole = {0, 0, (int32_t)desc.width, (int32_t)desc.height};
    return assay_texture_update(resources, *texture, whole, picture.pixels);
}

assay_status assay_video_seek(assay_video *video, assay_resources *resources, double time) {
    const assay_video_source *source = &video->source;
    if (!source->supply || !(source->frame_rate > 0))
        return assay_fail(assay_resources_error(resources), ASSAY_ERROR_ARGUMENT,
                          "a video's source needs `supply`, and a frame rate above 0");
    const uint64_t frame = frame_at(source, time);
    if (video->sprite.texture.id && frame == video->shown)
        return ASSAY_OK;
    assay_image picture = {0};
    ASSAY_TRY(source->supply(source->user, frame, &picture));
    ASSAY_TRY(show(video, resources, picture));
    video->shown = frame;
    return ASSAY_OK;
}
