// The node type "video". A scene file's source of pictures is a list of images.
#include "nodes/nodes.h"

#include "assay/video.h"
#include "nodes/playhead.h"

typedef struct properties {
    const assay_image *const *images;
    uint32_t image_count;
    double frame_rate, time, speed;
    bool once;
    assay_texture_filter filter;
    assay_rect frame;
    assay_vec2 anchor;
} properties;

typedef struct playback {
    assay_video video;
    assay_playhead head;
} playback;

static const assay_field fields[] = {
    {ASSAY_LIST_FIELD(properties, images, image_count, ASSET), .asset_type = ASSAY_IMAGE_ASSET,
     .required = true, .help = "Its pictures, as image files."},
    {ASSAY_FIELD(properties, frame_rate, DOUBLE), .minimum = 1e-3, .maximum = 1e3,
     .help = "Pictures a second."},
    {ASSAY_FIELD(properties, time, DOUBLE), .minimum = -1e9, .maximum = 1e9,
     .help = "Seconds into the video."},
    {ASSAY_FIELD(properties, speed, DOUBLE), .maximum = 1e3, .help = "0 pauses it."},
    {ASSAY_FIELD(properties, once, BOOL), .help = "Stops at the last picture."},
    {ASSAY_FIELD(properties, filter, CHOICE),
     .choices = (const char *const[]){"linear", "nearest", NULL}},
    {ASSAY_FIELD(properties, frame, RECT), .help = "The part of each picture to show, in texels."},
    {ASSAY_FIELD(properties, anchor, VEC2),
     .help = "The point that lies at `position`, as a share of the frame's size."},
    {0},
};

static assay_status supply(void *given, uint64_t frame, assay_image *picture) {
    *picture = *((const properties *)given)->images[frame];
    return ASSAY_OK;
}

static assay_status advance(const assay_node_context *context, const void *given) {
    (void)given;
    playback *self = context->state;
    return assay_video_seek(&self->video, context->resources,
                            assay_playhead_time(&self->head, context));
}

static assay_status apply(const assay_node_context *context, void *read) {
    properties *given = read;
    playback *self = context->state;
    if (given->image_count == 0)
        return assay_value_fail(assay_value_member(context->value, "images"), ASSAY_ERROR_FORMAT,
                                "a video needs at least one image");
    assay_playhead_apply(&self->head, context, given->time, given->speed);
    given->time = self->head.at_zero;
    self->video = (assay_video){
        {{&assay_video_class, context->material, context->blend},
         self->video.sprite.texture,
         given->frame,
         given->anchor},
        {supply, given, given->frame_rate, given->image_count, !given->once, given->filter},
        .shown = UINT64_MAX,
    };
    ASSAY_TRY(advance(context, given));
    return assay_node_set_drawable(context->scene, context->node, &self->video.sprite.drawable);
}

static void release(const assay_node_context *context) {
    assay_texture_destroy(context->resources, ((playback *)context->state)->video.sprite.texture);
}

const assay_serializer assay_video_serializer = {
    .type = "video",
    .help = "A sprite whose picture changes, while its recording stays.",
    .schema = {sizeof(properties), fields, &(const properties){.frame_rate = 30, .speed = 1}},
    .state_size = sizeof(playback),
    .apply = apply,
    .advance = advance,
    .release = release,
};
