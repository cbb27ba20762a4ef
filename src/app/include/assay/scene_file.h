/// Scene files: nodes with their textures, materials and views, loaded from JSON and saved to it.
/// docs/scene-files.md describes the format; assay/player.h plays a file's timeline.
#pragma once

#include "assay/application.h"
#include "assay/scene_view.h"

enum {
    /// The version of the format that is written, and the latest that is read.
    ASSAY_SCENE_FILE_VERSION = 1,
    /// The longest side of a scene, in pixels.
    ASSAY_SCENE_FILE_MAX_SIDE = 8192,
    /// The most nodes, with grids counted in full.
    ASSAY_SCENE_FILE_MAX_NODES = 2000000,
    /// How deep nodes may be nested.
    ASSAY_SCENE_FILE_MAX_DEPTH = 256,
    ASSAY_SCENE_FILE_MAX_VIEWS = 64,
    ASSAY_SCENE_FILE_MAX_FRAMES = 1000000,
    /// The most texels of all its named textures together.
    ASSAY_SCENE_FILE_MAX_TEXELS = 1 << 27,
};

/// A loaded scene file. It must be destroyed before its application.
typedef struct assay_scene_file assay_scene_file;

/// Loads a scene file, or the preview of a file whose suffix an asset type claims.
ASSAY_API assay_status assay_scene_file_load(assay_application *application, const char *path,
                                             assay_scene_file **file);

/// Loads a scene from text, as if that stood in a file at `path`.
ASSAY_API assay_status assay_scene_file_parse(assay_application *application, const char *path,
                                              const char *text, assay_scene_file **file);

/// Destroys the file with its scene, textures and materials. Accepts NULL.
ASSAY_API void assay_scene_file_destroy(assay_scene_file *file);

/// Writes the scene as it now stands, without a timeline, atomically. Nodes that were added through
/// assay/scene.h are saved too; one whose class has no serializer is an error.
ASSAY_API assay_status assay_scene_file_save(assay_scene_file *file, const char *path);

/// Writes the JSON Schema of the scene files that an application with these extensions loads. The
/// list ends with NULL, and may be NULL.
ASSAY_API assay_status assay_scene_file_save_schema(const assay_extension *const *extensions,
                                                    const char *path, assay_error *error);

/// What a file's goldens may differ by. See golden/compare.h.
typedef struct assay_scene_tolerance {
    uint32_t channel_delta, pixel_budget;
    bool antialiasing;
    const assay_rect *ignore;
    uint32_t ignore_count;
} assay_scene_tolerance;

/// What a file says of itself.
typedef struct assay_scene_file_info {
    uint32_t width, height; ///< as the timeline has left them
    uint32_t frame_count;
    double frame_rate;    ///< frames a second
    bool has_perspective; ///< a view is 3D, so other drivers agree less closely
    assay_scene_tolerance tolerance;
} assay_scene_file_info;

/// The file's figures, for as long as it lives.
ASSAY_API const assay_scene_file_info *assay_scene_file_query(const assay_scene_file *file);

/// The scene that holds the file's nodes.
ASSAY_API assay_scene *assay_scene_file_scene(const assay_scene_file *file);

/// The node with this id, or zero.
ASSAY_API assay_node assay_scene_file_node(const assay_scene_file *file, const char *id);

/// The texture of this name, or zero.
ASSAY_API assay_texture assay_scene_file_texture(const assay_scene_file *file, const char *name);

/// Applies changes that are written like an entry of the timeline: `{"remove": ["a"]}`.
ASSAY_API assay_status assay_scene_file_edit(assay_scene_file *file, const char *changes);

/// Moves the animated nodes on to the clock's time.
ASSAY_API assay_status assay_scene_file_advance(assay_scene_file *file, const assay_clock *clock);

/// Adds the file's views to a frame. See assay_scene_view for `force_collect`.
ASSAY_API assay_status assay_scene_file_extract(assay_scene_file *file, assay_frame *frame,
                                                bool force_collect);
