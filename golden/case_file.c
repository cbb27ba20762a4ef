// Images that come as files. One that is its golden's like, by their digests, is never decoded.
#include "state.h"

#include "formats/image.h"

static bool read_digest(const char *path, assay_image_digest *digest) {
    assay_bytes bytes;
    const bool has_digest =
        assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, NULL) == ASSAY_OK &&
        assay_png_read_digest(bytes.items, bytes.count, digest);
    ASSAY_ARRAY_FREE(&bytes);
    return has_digest;
}

/// For a golden that is older than digests, or has been through an optimizer.
static bool compute_digest(const char *path, assay_image_digest *digest) {
    golden_image image;
    const bool is_plain = golden_image_load(path, &image, NULL) == ASSAY_OK && !image.is_16_bit &&
                          !*image.color_chunks;
    if (is_plain)
        *digest = assay_image_digest_of(
            &(assay_image){image.width, image.height, (uint8_t *)image.samples}, image.texels);
    golden_image_destroy(&image);
    return is_plain;
}

/// If the file holds just what the golden does, claims the golden and gives the type of its texels.
static bool is_like_golden(golden_case *test, json_int_t frame, const char *name, const char *file,
                           assay_texel_type *type) {
    if (!test || !test->stem || test->outcome == GOLDEN_BROKEN)
        return false;
    const char *golden =
        golden_case_require(test, golden_image_path(&test->strings, test->stem, frame, name));
    assay_image_digest actual, expected;
    if (!read_digest(file, &actual) ||
        !(read_digest(golden, &expected) || compute_digest(golden, &expected)) ||
        !assay_image_digests_match(&actual, &expected))
        return false;
    golden_case_use(test, golden);
    *type = actual.type;
    return true;
}

static bool load(golden_case *test, const char *file, golden_image *image) {
    assay_error error = {0};
    assay_status status = golden_image_load(file, image, &error);
    if (status == ASSAY_OK && image->is_16_bit)
        status =
            assay_fail(&error, ASSAY_ERROR_UNSUPPORTED, "%s: a frame has 8 bits a channel", file);
    return golden_case_check(test, status, &error);
}

golden_region golden_case_frame_file(golden_case *test, const golden_frame *frame,
                                     const char *file) {
    golden_frame filled = *frame;
    golden_image loaded = {0};
    golden_region differs = {0};
    assay_image picture = {0};
    filled.image = &picture;
    if (is_like_golden(test, frame->index, NULL, file, &filled.texels.type)) {
        golden_record_frame(test, &filled);
    } else if (test && load(test, file, &loaded)) {
        picture = (assay_image){loaded.width, loaded.height, (uint8_t *)loaded.samples};
        filled.texels = loaded.texels;
        differs = golden_case_frame(test, &filled);
    }
    golden_image_destroy(&loaded);
    return differs;
}

golden_region golden_case_image_file(golden_case *test, const char *name, const char *file) {
    if (!test)
        return (golden_region){0};
    const json_t *frame = json_array_get(test->frames, json_array_size(test->frames) - 1);
    golden_image loaded = {0};
    golden_region differs = {0};
    assay_texel_type type;
    if (frame && !golden_case_is_shallow(test) &&
        is_like_golden(test, golden_number(frame, "frame"), name, file, &type))
        golden_record_image(test, name, type);
    else if (load(test, file, &loaded))
        differs = golden_case_image(
            test, name, &(assay_image){loaded.width, loaded.height, (uint8_t *)loaded.samples},
            loaded.texels);
    golden_image_destroy(&loaded);
    return differs;
}
