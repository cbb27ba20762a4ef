/// The images of one frame on their way to PNG files. They wait in a file that is mapped into
/// memory, so that another process can finish the job if this one dies.
#pragma once

#include "formats/image.h"

/// The file's name, in the folder that the images go to.
#define ASSAY_SPOOL_FILE ".assay-spool"

enum {
    ASSAY_SPOOL_NAME_SIZE = 48
};

/// Make one as `{.folder = ...}`, with a folder on the heap, which it then owns. One with no folder
/// has no file, and cannot be saved.
typedef struct assay_spool {
    char *folder;
    uint8_t *bytes;
    size_t capacity;
} assay_spool;

/// One of its images. The memory is the spool's, and moves when another is added.
typedef struct assay_spooled_image {
    const char *name; ///< Empty for the frame's own picture; otherwise such as "color1".
    assay_image picture;
    assay_texels texels;
} assay_spooled_image;

/// Forgets the images.
void assay_spool_clear(assay_spool *spool);

/// Adds an image, for the caller to fill.
assay_status assay_spool_add(assay_spool *spool, const char *name, uint32_t width, uint32_t height,
                             assay_texel_type type, assay_spooled_image *added, assay_error *error);

/// Says that the images are whole, and are those of this frame.
void assay_spool_seal(assay_spool *spool, uint64_t frame);

/// Gives the images in turn, from a `cursor` of 0. False past the last.
bool assay_spool_next(const assay_spool *spool, size_t *cursor, assay_spooled_image *image);

/// Saves sealed images once, as frame-0007.png, frame-0007.color1.png and so on. One whose like is
/// in a file `PREFIX7.png` or `PREFIX7.color1.png`, for one of the `twins`, is copied from there
/// and not encoded. That list ends with NULL. `scratch` is the caller's to free.
assay_status assay_spool_save(const assay_spool *spool, const char *const *twins,
                              assay_bytes *scratch, assay_error *error);

/// Deletes the file. The memory stays until `assay_spool_free`.
void assay_spool_remove(const assay_spool *spool);

/// Lets go of the memory, and leaves the file alone.
void assay_spool_free(assay_spool *spool);

/// Saves what a process that has died left sealed in a folder, if anything, and deletes the file.
assay_status assay_spool_rescue(const char *folder, const char *const *twins, assay_error *error);
