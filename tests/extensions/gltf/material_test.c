// What either lighting shows of a material: colours, emission, filters, cutoffs and variants.
#include "files.h"

static stage on;

static const char *const lightings[] = {"", ", 'lighting': 'physical'"};

#define BLACK_AND_WHITE "{'TEXELS': [0,0,0,255, 255,255,255,255]}"

static void vertex_colours_blend_in_linear_light_and_scale_factor_and_texture(void **state) {
    (void)state;
    for (size_t at = 0; at < ASSAY_COUNT(lightings); at++) {
        show_square(
            &on,
            PRIMITIVE
            "attributes/COLOR_0': {'VEC3': [1,0,0.002, 0,1,0.002, 0,1,0.002, 1,0,0.002]}, " METAL
            "baseColorFactor': [1, 0.5, 1, 1], " METAL
            "baseColorTexture': {'index': {'TEXELS': [128,255,255,255]}}",
            lightings[at], 0);
        for (uint32_t x = 4; x < 12; x++) {
            const double share = (x - 3.5) / 8;
            assert_light(&on, x, 6, (1 - share) * decoded(128), share * 0.5, 0.002);
        }
        stage_close(&on);
    }
}

static void emitted_light_is_added_in_linear_light(void **state) {
    (void)state;
    // A matte white under ambient light alone, which is 0.4 of white in each lighting's own terms.
    const double grounds[] = {decoded(102), 0.4};
    for (size_t at = 0; at < ASSAY_COUNT(lightings); at++) {
        show_square(
            &on,
            EXTENDED(
                "'KHR_materials_emissive_strength': {'emissiveStrength': 2}") ", "
                                                                              "'materials/0/"
                                                                              "emissiveFactor': "
                                                                              "[0.25, 1, 0], "
                                                                              "'materials/0/"
                                                                              "emissiveTexture': "
                                                                              "{'index': "
                                                                              "{'TEXELS': "
                                                                              "[255,100,255,255]}}",
            test_format(", 'light': [0, 0, -1]%s", lightings[at]), 0);
        assert_light(&on, 8, 8, grounds[at] + 0.5, grounds[at] + 2 * decoded(100), grounds[at]);
        stage_close(&on);
    }
    show_square(&on,
                METAL "baseColorFactor': [0, 0, 1, 1], 'materials/0/emissiveFactor': [1, 0, 0]", "",
                0);
    assert_light(&on, 8, 8, 0, 0, 1); // an unlit material has its base colour alone
    stage_close(&on);
}

static void each_texture_has_its_own_coordinates_and_transform(void **state) {
    (void)state;
    static const char *const mappings[] = {
        "'texCoord': 5", "'extensions': {'KHR_texture_transform': {'texCoord': 5}}",
        "'extensions': {'KHR_texture_transform': {'offset': [0.5, 0]}}"};
    for (size_t at = 0; at < ASSAY_COUNT(mappings); at++) {
        show_square(
            &on,
            test_format(
                LIT ", " PRIMITIVE "attributes/TEXCOORD_5': {'VEC2': [1,1, 0,1, 0,0, 1,0]}, " METAL
                    "baseColorTexture': {'index': 0, 'extensions': {'KHR_texture_transform': "
                    "{'offset': [0, 0.5]}}}, 'materials/0/emissiveFactor': [1, 1, 1], "
                    "'materials/0/emissiveTexture': {'index': 0, %s}",
                mappings[at]),
            ", 'ambient': 1", 0);
        assert_light(&on, 5, 5, 0, 1, 1); // blue, and green light
        stage_close(&on);
    }
}

static void minifying_and_magnifying_have_filters_of_their_own(void **state) {
    (void)state;
    // A pixel of 2.25 texels has its centre 5/8 of the way from a black texel to a white one. Its
    // level is log2(2.25), and all levels but the first are grey.
    static const struct {
        int magnify, minify;
        double repeats;
        int grey;
    } cases[] = {
        {9729, 9728, 9, 255},
        {9728, 9729, 9, 159},
        {9729, 9984, 9, 128},
        {9728, 9987, 9, 128},
        // At 1.25 texels a pixel, 1/8 of the way, at a level of 0.32.
        {9729, 9984, 5, 0},
        {9728, 9985, 5, 32},
        {9729, 9986, 5, 41},
        {9728, 9987, 5, 63},
        // At half a texel a pixel, 1/4 of the way to the white one before it.
        {9728, 9729, 2, 0},
        {9729, 9728, 2, 64},
    };
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        show_square(&on,
                    test_format("'samplers/0': {'magFilter': %d, 'minFilter': %d}, " METAL
                                "baseColorTexture': {'index': " BLACK_AND_WHITE
                                ", 'extensions': {'KHR_texture_transform': {'scale': [%g, 1]}}}",
                                cases[at].magnify, cases[at].minify, cases[at].repeats),
                    "", 0);
        const double grey = decoded(cases[at].grey);
        assert_light(&on, 4, 8, grey, grey, grey);
        stage_close(&on);
    }
}

static void an_alpha_that_equals_the_cutoff_is_drawn_and_a_lesser_one_is_not(void **state) {
    (void)state;
    static const double cutoffs[] = {0.1, 0.25, 0.3, 0.5, 0.7, 0.9, 1};
    for (size_t at = 0; at < 2 * ASSAY_COUNT(cutoffs); at++) {
        const double cutoff = cutoffs[at / 2], alpha = cutoff - (double)(at % 2) * 0.0005;
        show_square(&on,
                    test_format(METAL "baseColorFactor': [1, 1, 1, %g], 'materials/0/alphaMode': "
                                      "'MASK', 'materials/0/alphaCutoff': %g",
                                alpha, cutoff),
                    "", 0);
        for (uint32_t y = 4; y < 12; y++)
            assert_string_equal(drawn_row(&on, y),
                                at % 2 ? "................" : "....########....");
        stage_close(&on);
    }
    show_square(&on,
                "'materials/0/alphaMode': 'MASK', " METAL
                "baseColorFactor': [1, 1, 1, 0.8], " PRIMITIVE
                "attributes/COLOR_0': {'VEC4': [1,1,1,0, 1,1,1,1, 1,1,1,1, 1,1,1,0]}",
                "", 0);
    assert_string_equal(drawn_row(&on, 8), ".........###...."); // from 5/8 of the way
    stage_close(&on);
}

static void specular_glossiness_stands_in_for_the_base_colour(void **state) {
    (void)state;
    for (size_t at = 0; at < ASSAY_COUNT(lightings); at++) {
        show_square(&on,
                    METAL "baseColorFactor': [0, 0, 0, 1], " EXTENDED(
                        "'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.5, 1, 1, 1], "
                        "'specularFactor': [0, 0, 0], 'diffuseTexture': {'index': 0}}"),
                    test_format(", 'ambient': 1%s", lightings[at]), 0);
        assert_light(&on, 5, 5, 0.5, 0, 0);
        assert_light(&on, 10, 5, 0, 1, 0);
        stage_close(&on);
    }
}

static void pointers_drive_factors_and_texture_transforms(void **state) {
    (void)state;
    for (size_t at = 0; at < ASSAY_COUNT(lightings); at++) {
        show_square(&on,
                    DRIVES("/materials/0/pbrMetallicRoughness/baseColorFactor",
                           "{'VEC4': [1,0,0,1, 0,1,0,1]}"),
                    lightings[at], 0.25);
        assert_light(&on, 8, 8, 0.75, 0.25, 0);
        stage_close(&on);
        show_square(&on,
                    METAL "baseColorTexture': {'index': 0, 'extensions': {'KHR_texture_transform': "
                          "{'offset': [0, 0.5]}}}, " DRIVES(
                              "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/"
                              "KHR_texture_transform/offset",
                              "{'VEC2': [0,0, 1,0]}"),
                    lightings[at], 0.5);
        assert_light(&on, 5, 5, 0, 1, 0);
        stage_close(&on);
        show_square(&on,
                    LIT ", " METAL "baseColorFactor': [0, 0, 0, 1], " DRIVES(
                        "/materials/0/emissiveFactor", "{'VEC3': [0,0,0, 0,0,1]}"),
                    lightings[at], 0.5);
        assert_light(&on, 8, 8, 0, 0, 0.5);
        stage_close(&on);
    }
}

static void a_scene_chooses_a_variant_by_name(void **state) {
    (void)state;
    show_square(
        &on,
        "'extensions': {'KHR_materials_variants': {'variants': [{'name': 'plain'}, {'name': "
        "'night'}]}}, 'materials/1': {'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 1, "
        "1]}}, " PRIMITIVE
        "extensions': {'KHR_materials_variants': {'mappings': [{'material': 1, 'variants': [1]}]}}",
        ", 'ambient': 1, 'variant': 'night'", 0);
    assert_light(&on, 8, 8, 0, 0, 1);
    assert_int_equal(
        assay_scene_file_edit(on.file, json_of("{'set': {'it': {'variant': 'nigth'}}}")),
        ASSAY_ERROR_NOT_FOUND);
    assert_contains(on.error.message, "did you mean \"night\"?");
    assert_ok(assay_scene_file_edit(on.file, json_of("{'set': {'it': {'variant': 'plain'}}}")),
              &on.error);
    stage_step(&on);
    assert_light(&on, 8, 8, 1, 1, 1);
    stage_close(&on);
}

static void a_nodes_own_material_has_coordinates_without_any_texture(void **state) {
    (void)state;
    static const char *const models[] = {"{}", "{" PRIMITIVE "material': null}"};
    test_write("uv.frag", "#include <assay/varyings.glsl>\nvoid main() { o_color = vec4(step(0.5, "
                          "v_uv), 0.0, 1.0); }");
    for (size_t at = 0; at < ASSAY_COUNT(models); at++) {
        write_square(AS_GLTF, models[at]);
        stage_open(&on,
                   "'materials': {'uv': {'fragment_file': 'uv.frag'}}, 'root': {'type': 'model', "
                   "'file': 'square.gltf', 'space': '2d', 'position': 8, 'material': 'uv'}",
                   &assay_model_extension);
        stage_step(&on);
        assert_light(&on, 10, 5, 1, 0, 0);
        assert_light(&on, 5, 10, 0, 1, 0);
        stage_close(&on);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vertex_colours_blend_in_linear_light_and_scale_factor_and_texture),
        cmocka_unit_test(emitted_light_is_added_in_linear_light),
        cmocka_unit_test(each_texture_has_its_own_coordinates_and_transform),
        cmocka_unit_test(minifying_and_magnifying_have_filters_of_their_own),
        cmocka_unit_test(an_alpha_that_equals_the_cutoff_is_drawn_and_a_lesser_one_is_not),
        cmocka_unit_test(specular_glossiness_stands_in_for_the_base_colour),
        cmocka_unit_test(pointers_drive_factors_and_texture_transforms),
        cmocka_unit_test(a_scene_chooses_a_variant_by_name),
        cmocka_unit_test(a_nodes_own_material_has_coordinates_without_any_texture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
