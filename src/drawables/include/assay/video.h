/// Video: a sprite whose picture the application supplies, frame by frame.
///
/// The class has no renderer. It descends from the sprite's, and so is drawn and batched as one.
#pragma once

#include "assay/image.h"
#include "assay/sprite.h"

/// Where a video's pictures come from, such as a decoder.
typedef struct assay_video_source {
    /// Gives a picture, which is copied at once. Its size may differ from the last one's.
    assay_status (*supply)(void *user, uint64_t frame, assay_image *picture);
    void *user;
    /// Frames a second.
    double frame_rate;
    /// 0 is a stream with no end.
    uint64_t frame_count;
    /// Starts again after the last frame. Otherwise that one stays.
    bool loop;
    assay_texture_filter filter;
} assay_video_source;

/// Start with `(assay_video){.sprite.drawable.type = &assay_video_class, .source = ...}`, and seek.
typedef struct assay_video {
    /// The first seek makes its `texture`, which the caller destroys in the end.
    assay_sprite sprite;
    assay_video_source source;
    /// The frame that the texture holds.
    uint64_t shown;
} assay_video;

/// The class of assay_video.
ASSAY_API const assay_drawable_class assay_video_class;

/// Shows the frame for `time`, in seconds, and asks the source only if that is another one. Nodes
/// that hold a copy of the video share its texture, so they follow and keep their recordings.
ASSAY_API assay_status assay_video_seek(assay_video *video, assay_resources *resources,
                                        double time);
