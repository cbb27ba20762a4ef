// Whole models, shown by themselves: our own, Cesium Man, and those of Debian's assimp-testmodels.
#include "files.h"

#include "base/file.h"

#include <unistd.h>

/// What a picture on a transparent ground shows.
typedef struct silhouette {
    uint32_t left, right, top, bottom, area;
    uint32_t green, blue; ///< pixels of clearly that colour
    uint32_t width_at[8]; ///< the widest row of each eighth of its height
} silhouette;

static uint32_t row_width(const assay_image *image, uint32_t y, uint32_t *left) {
    const assay_color *row = (const assay_color *)image->pixels + (size_t)y * image->width;
    uint32_t right = image->width;
    for (*left = 0; *left < right && !row[*left].a;)
        ++*left;
    while (right > *left && !row[right - 1].a)
        right--;
    return right - *left;
}

static silhouette measure(const assay_image *image) {
    silhouette found = {.left = UINT32_MAX, .top = UINT32_MAX};
    for (uint32_t y = 0, left; y < image->height; y++) {
        const uint32_t width = row_width(image, y, &left);
        if (width > 0)
            found = (silhouette){ASSAY_MIN(found.left, left), ASSAY_MAX(found.right, left + width),
                                 ASSAY_MIN(found.top, y), y + 1};
    }
    for (uint32_t y = found.top, left; y < found.bottom; y++) {
        uint32_t *widest = &found.width_at[(y - found.top) * 8 / (found.bottom - found.top)];
        const uint32_t width = row_width(image, y, &left);
        *widest = ASSAY_MAX(*widest, width);
    }
    for (size_t at = 0; at < (size_t)image->width * image->height; at++) {
        const assay_color color = ((const assay_color *)image->pixels)[at];
        found.area += color.a > 0;
        found.green += color.g > color.r + 10 && color.g > color.b + 20;
        found.blue += color.b > color.r + 30;
    }
    return found;
}

static void assert_framed(const silhouette *shown) {
    assert_true(shown->area > 500);
    assert_true(shown->left > 0 && shown->top > 0 && shown->right < 512 && shown->bottom < 512);
}

static silhouette render(const char *path, const char *time) {
    assert_exit(test_run(TEST_ASSAY, "render", path, "--time", time, "-o", "model.png"), 0);
    assay_error error;
    assay_image image;
    assert_ok(assay_image_load(test_path("model.png"), &image, &error), &error);
    const silhouette shown = measure(&image);
    assay_image_destroy(&image);
    assert_framed(&shown);
    return shown;
}

static void the_command_frames_a_model_and_plays_its_first_clip(void **state) {
    (void)state;
    const silhouette leftward = render(SPROUT, "0.5"), rightward = render(SPROUT, "1.5");
    assert_true(leftward.left + 40 < rightward.left && leftward.right + 40 < rightward.right);
    assert_int_equal(leftward.bottom, rightward.bottom); // the camera holds still
}

static void cesium_man_walks_upright_and_textured(void **state) {
    (void)state;
    const char *path = TEST_SHARED_DATA_DIR "/cesium-man/CesiumMan.glb";
    if (access(path, R_OK) != 0)
        skip();
    uint32_t least_stride = UINT32_MAX, most_stride = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        const silhouette man = render(path, test_format("%g", quarter * 0.25));
        assert_true((man.bottom - man.top) * 2 > (man.right - man.left) * 3);
        assert_true(man.green > man.area / 20 && man.blue > man.area / 20);
        // His head is a wide disc, and his lowest eighth at most two narrow feet.
        assert_true(man.width_at[0] > 60 && man.width_at[7] < man.width_at[3]);
        least_stride = ASSAY_MIN(least_stride, man.width_at[6]);
        most_stride = ASSAY_MAX(most_stride, man.width_at[6]);
    }
    assert_true(most_stride > least_stride + 20);
}

/// What the message must say of a sample that is not drawn: "" if it may be empty, NULL if drawn.
static const char *excuse_of(const char *path) {
    static const char *const excuses[][2] = {
        // Valid, and beyond the renderer.
        {"techniqueWebGL/", "the required extension KHR_technique_webgl"},
        {"draco/", "the required extension KHR_draco_mesh_compression"},
        {"SceneWithoutNodes", ""},
        // Damaged on purpose.
        {"BoxWithInfinites", "not finite"},
        {"IncorrectVertexArrays/", ""},
        {"IndexOutOfRange/", "is out of range"},
        {"MissingBin/", "No such file"},
        {"RecursiveNodes/", "its own descendant"},
        {"sceneWrongType", "expected a whole number"},
        {"NoScene", "is out of range"},
        {"badArray", "expected a list"},
        {"badObject", "expected an object"},
        {"badUint", "below the minimum"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(excuses); at++)
        if (strstr(path, excuses[at][0]))
            return excuses[at][1];
    return NULL;
}

static void check_sample(const char *path) {
    const char *excuse = excuse_of(path);
    stage on;
    if (excuse && *excuse) {
        assert_int_not_equal(try_file(&on, path), ASSAY_OK);
        assert_contains(on.error.message, path);
        assert_contains(on.error.message, excuse);
    } else {
        const assay_image *image;
        assert_ok(try_file(&on, path), &on.error);
        stage_step(&on);
        assert_ok(assay_player_pixels(on.player, &image), &on.error);
        const silhouette shown = measure(image);
        if (!excuse)
            assert_framed(&shown);
    }
    stage_close(&on);
}

static void each_of_assimps_samples_is_drawn_or_refused_by_name(void **state) {
    (void)state;
    static const char *const suffixes[] = {".gltf", ".glb"};
    size_t count = 0;
    for (size_t suffix = 0; suffix < ASSAY_COUNT(suffixes); suffix++) {
        assay_error error;
        assay_paths paths = {0};
        assert_ok(
            assay_folder_list("/usr/share/assimp/models/glTF2", suffixes[suffix], &paths, &error),
            &error);
        for (size_t at = 0; at < paths.count; at++)
            check_sample(paths.items[at]);
        count += paths.count;
        assay_paths_free(&paths);
    }
    assert_true(count >= 46);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_frames_a_model_and_plays_its_first_clip),
        cmocka_unit_test(cesium_man_walks_upright_and_textured),
        cmocka_unit_test(each_of_assimps_samples_is_drawn_or_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
