// Physical lighting, against the formulas of glTF and its extensions in double precision.
//
// The square is seen along z, so with a light at an angle about y, the halfway vector lies at half
// that angle from both the eye and the normal.
#include "files.h"

#include <math.h>

static stage on;

#define PHYSICAL ", 'lighting': 'physical'"
#define BLACK METAL "baseColorFactor': [0, 0, 0, 1]"

/// A material that reflects 1 / pi of all light, in every direction.
#define MATTE                                                                                      \
    METAL "metallicFactor': 0, " EXTENDED("'KHR_materials_specular': {'specularFactor': 0}")

/// Node 3 has a light.
#define LAMP(light, node)                                                                          \
    "'extensions': {'KHR_lights_punctual': {'lights': [{" light "}]}}, 'scenes/0/nodes/2': 3, "    \
    "'nodes/3': {'extensions': {'KHR_lights_punctual': {'light': 0}}, " node "}"

/// Draws the square under one lux, from an angle toward x.
static void show_in_sunlight(double radians, const char *changes) {
    show_square(&on,
                test_format(LAMP("'type': 'directional'", "'rotation': [0, %.9f, 0, %.9f]") ", " LIT
                                                                                            ", %s",
                            sin(radians / 2), cos(radians / 2), changes),
                PHYSICAL, 0);
}

static void assert_middle(double r, double g, double b) {
    assert_light(&on, 8, 8, r, g, b);
    stage_close(&on);
}

static void assert_grey(double value) {
    assert_middle(value, value, value);
}

static double schlick(double head_on, double cosine) {
    return head_on + (1 - head_on) * pow(1 - cosine, 5);
}

/// The distribution of facets, times their visibility.
static double specular(double roughness, double radians) {
    const double a2 = pow(roughness, 4), nl = cos(radians), nh = cos(radians / 2);
    const double distribution = a2 / (ASSAY_PI * pow(nh * nh * (a2 - 1) + 1, 2));
    return distribution * 0.5 / (nl + sqrt(nl * nl * (1 - a2) + a2));
}

static double reflected(double base, double metallic, double roughness, double radians) {
    const double lobe = specular(roughness, radians), fresnel = schlick(0.04, cos(radians / 2));
    const double non_metal = (1 - fresnel) * base / ASSAY_PI + fresnel * lobe;
    const double metal = schlick(base, cos(radians / 2)) * lobe;
    return (non_metal * (1 - metallic) + metal * metallic) * cos(radians);
}

static void factors_and_textures_give_the_metallic_roughness_model(void **state) {
    (void)state;
    static const double cases[][3] = {
        {0, 1, 0}, {1, 1, 0.3}, {0, 0.3, 0.2}, {1, 0.5, 0.6}, {0.5, 0.7, 1.3}};
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        const double metallic = cases[at][0], roughness = cases[at][1], angle = cases[at][2];
        show_in_sunlight(angle,
                         test_format(METAL "baseColorFactor': [0.9, 0.4, 0.05, 1], " METAL
                                           "metallicFactor': %g, " METAL "roughnessFactor': %g",
                                     metallic, roughness));
        assert_middle(reflected(0.9, metallic, roughness, angle),
                      reflected(0.4, metallic, roughness, angle),
                      reflected(0.05, metallic, roughness, angle));
    }
    show_in_sunlight(0.4,
                     METAL "baseColorTexture': {'index': {'TEXELS': [128,128,128,255]}}, " METAL
                           "roughnessFactor': 0.75, " METAL
                           "metallicRoughnessTexture': {'index': {'TEXELS': [9,153,204,255]}}");
    assert_grey(reflected(decoded(128), 0.8, 0.45, 0.4));
}

static void a_point_light_fades_with_distance_and_range_and_a_spot_with_its_cone(void **state) {
    (void)state;
    // It hangs 3 above the centre of pixel (4, 8).
#define ABOVE "'translation': [-3.5, -0.5, 3]"
    static const char *const lamps[] = {
        MATTE ", " LAMP("'type': 'point', 'intensity': 20, 'color': [1, 0.5, 0]", ABOVE),
        MATTE
        ", " LAMP("'type': 'point', 'intensity': 20, 'color': [1, 0.5, 0], 'range': 6", ABOVE),
        MATTE ", " LAMP("'type': 'spot', 'intensity': 20, 'color': [1, 0.5, 0], 'spot': "
                        "{'innerConeAngle': 0.4, 'outerConeAngle': 1}",
                        ABOVE)};
    for (size_t at = 0; at < ASSAY_COUNT(lamps); at++) {
        show_square(&on, lamps[at], PHYSICAL, 0);
        for (uint32_t aside = 0; aside < 8; aside++) {
            const double distance = hypot(aside, 3), cosine = 3 / distance;
            const double cone = fmin(fmax((cosine - cos(1)) / (cos(0.4) - cos(1)), 0), 1);
            const double shares[] = {1, fmax(1 - pow(distance / 6, 4), 0), cone * cone};
            const double red = 20 / (distance * distance) * cosine / ASSAY_PI * shares[at];
            assert_light(&on, 4 + aside, 8, red, red / 2, 0);
        }
        stage_close(&on);
    }
    show_square(&on, lamps[0], PHYSICAL ", 'size': 2, 'offset': [7.5, 0.5, 0]", 0);
    assert_middle(20.0 / 9 / ASSAY_PI, 10.0 / 9 / ASSAY_PI, 0); // as at its own size
}

static void lights_add_up_and_can_be_hidden_driven_or_left_out(void **state) {
    (void)state;
#define SUN MATTE ", " LAMP("'type': 'directional'", "'name': 'sun'")
    show_square(&on, SUN ", 'nodes/2/extensions': {'KHR_lights_punctual': {'light': 0}}", PHYSICAL,
                0);
    assert_grey(2 / ASSAY_PI);
    show_square(&on, SUN ", 'nodes/3/extensions/KHR_node_visibility': {'visible': false}", PHYSICAL,
                0);
    assert_grey(0);
    show_square(
        &on,
        SUN ", " DRIVES("/extensions/KHR_lights_punctual/lights/0/intensity", "{'SCALAR': [0, 2]}"),
        PHYSICAL, 0.25);
    assert_grey(0.5 / ASSAY_PI);
    show_square(&on, SUN, PHYSICAL ", 'ambient': 0.25, 'exposure': 0.5", 0);
    assert_grey((1 / ASSAY_PI + 0.25) / 2);
    show_square(&on, SUN, PHYSICAL ", 'file_lights': false, 'light': [0.8, 0, 0.6]", 0);
    assert_grey(0.4 + 0.6 * 0.6);
    show_square(&on, MATTE, PHYSICAL ", 'ambient': 0, 'light': [0.8, 0, 0.6]", 0);
    assert_grey(0.6);
    show_square(&on, SUN, ", 'light': [0.8, 0, 0.6]", 0);
    assert_grey(decoded(194)); // simple lighting has no use for it
}

static void a_normal_texture_tilts_by_tangents_given_or_found(void **state) {
    (void)state;
    // The texel leans to the right of its picture and, twice as far, toward its top.
#define BUMPED(keys)                                                                               \
    MATTE ", 'materials/0/normalTexture': {'index': {'TEXELS': [159,191,255,255]}" keys "}"
#define TANGENTS(each)                                                                             \
    ", " PRIMITIVE "attributes/NORMAL': {'VEC3': [0,0,1, 0,0,1, 0,0,1, 0,0,1]}, " PRIMITIVE        \
    "attributes/TANGENT': {'VEC4': [" each "," each "," each "," each "]}"
    static const struct {
        const char *changes;
        double x, y;
    } cases[] = {
        {BUMPED(""), 1, 2},
        {BUMPED(", 'scale': 2"), 2, 4},
        {BUMPED("") ", " PRIMITIVE "attributes/TEXCOORD_0': {'VEC2': [1,1, 0,1, 0,0, 1,0]}", -1, 2},
        {BUMPED("") TANGENTS("0,1,0,1"), -2, 1},
        {BUMPED("") TANGENTS("1,0,0,-1"), 1, -2},
        {BUMPED("") TANGENTS("1,0,0,1") ", " RIGID ", 'nodes/0/scale': [-1, 1, 1]", -1, 2},
        // The back of a bump is a dent.
        {BUMPED("") ", 'materials/0/doubleSided': true, 'nodes/1/rotation': [0, 1, 0, 0]", 1, -2},
        {BUMPED("") TANGENTS(
             "1,0,0,1") ", 'materials/0/doubleSided': true, 'nodes/1/rotation': [0, 1, 0, 0]",
         1, -2},
    };
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        const double x = cases[at].x * 63.4 / 255, y = cases[at].y * 63.4 / 255;
        show_square(&on, cases[at].changes, PHYSICAL ", 'light': [0.48, 0.6, 0.64], 'ambient': 0.1",
                    0);
        assert_grey(0.1 + 0.9 * (0.48 * x + 0.6 * y + 0.64) / sqrt(x * x + y * y + 1));
    }
}

static void occlusion_dims_only_ambient_light(void **state) {
    (void)state;
    show_square(&on,
                MATTE ", 'materials/0/occlusionTexture': {'index': {'TEXELS': [51,255,255,255]}, "
                      "'strength': 0.5}",
                PHYSICAL ", 'light': [0.8, 0, 0.6]", 0);
    assert_grey(0.4 * 0.6 + 0.6 * 0.6);
}

static void neutral_tone_mapping_follows_khronos_curve(void **state) {
    (void)state;
#define GLOW(color) LIT ", " BLACK ", 'materials/0/emissiveFactor': [" color "]"
#define NEUTRAL PHYSICAL ", 'light': [0, 0, -1], 'tone_mapping': 'neutral'"
    show_square(&on, GLOW("0.6, 0.3, 0.1"), NEUTRAL, 0);
    assert_middle(0.56, 0.26, 0.06);
    show_square(&on, GLOW("1, 0.5, 0"), NEUTRAL ", 'exposure': 3", 0);
    const double peak = 1 - 0.24 * 0.24 / (3 + 0.24 - 0.76), pale = 1 - 1 / (0.15 * (3 - peak) + 1);
    assert_middle(peak, peak * (0.5 + 0.5 * pale), peak * pale);
}

static void extensions_change_what_a_non_metal_reflects(void **state) {
    (void)state;
#define DARK BLACK ", " METAL "metallicFactor': 0, " METAL "roughnessFactor': 0.4, "
    const double angle = 0.3, lobe = specular(0.4, angle) * cos(angle);
    show_in_sunlight(angle, DARK EXTENDED("'KHR_materials_ior': {'ior': 2}"));
    assert_grey(lobe / 9);
    show_in_sunlight(angle, DARK EXTENDED("'KHR_materials_specular': {'specularFactor': 0.5, "
                                          "'specularColorFactor': [10, 1, 0]}"));
    assert_middle(0.2 * lobe, 0.02 * lobe, 0);
    show_in_sunlight(angle,
                     EXTENDED("'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0, 0, 1, "
                              "1], 'specularFactor': [0.3, 0.1, 0], 'specularGlossinessTexture': "
                              "{'index': {'TEXELS': [255,255,255,153]}}}"));
    assert_middle(0.3 * lobe, 0.1 * lobe, 0.7 * cos(angle) / ASSAY_PI);
}

static void clearcoat_sheen_and_anisotropy_follow_their_lobes(void **state) {
    (void)state;
    show_in_sunlight(0.2, EXTENDED("'KHR_materials_clearcoat': {'clearcoatFactor': 0.5, "
                                   "'clearcoatRoughnessFactor': 0.3}"));
    assert_grey(0.98 * reflected(1, 1, 1, 0.2) + 0.02 * specular(0.3, 0.2) * cos(0.2));

    // At a roughness of 0.8, with the eye on the normal, where the visibility is 1/4.
    show_in_sunlight(1.2, BLACK ", " EXTENDED("'KHR_materials_sheen': {'sheenColorFactor': [1, "
                                              "0.5, 0], 'sheenRoughnessFactor': 0.8}"));
    const double fibres = (2 + 1 / 0.64) * pow(sin(0.6), 1 / 0.64) / (2 * ASSAY_PI) / 4 * cos(1.2);
    assert_middle(fibres, fibres / 2, 0);

    const double smooth = 0.25, rough = smooth + (1 - smooth) * 0.64, angle = 0.7;
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        const double along = is_turned ? smooth : rough;
        const double slopes = pow(sin(angle / 2) / along, 2) + pow(cos(angle / 2), 2);
        const double visibility = 0.5 / (cos(angle) + hypot(along * sin(angle), cos(angle)));
        show_in_sunlight(angle,
                         test_format(METAL "roughnessFactor': 0.5, " EXTENDED(
                                         "'KHR_materials_anisotropy': {'anisotropyStrength': 0.8, "
                                         "'anisotropyRotation': %f}"),
                                     is_turned * ASSAY_PI / 2));
        assert_grey(visibility * cos(angle) / (ASSAY_PI * smooth * rough * slopes * slopes));
    }
}

/// What a film reflects head on of one wavelength, between air and an index of 1.5.
static double airy(double index, double thickness, double nanometres) {
    const double top = (1 - index) / (1 + index), bottom = (index - 1.5) / (index + 1.5);
    const double echo = 2 * top * bottom * cos(4 * ASSAY_PI * index * thickness / nanometres);
    return (top * top + bottom * bottom + echo) / (1 + top * top * bottom * bottom + echo);
}

static void a_thin_film_interferes(void **state) {
    (void)state;
    static const double films[][2] = {{1.3, 100}, {2, 70}, {2, 170}};
    for (size_t at = 0; at < ASSAY_COUNT(films); at++) {
        const double index = films[at][0], thickness = films[at][1];
        show_square(
            &on,
            test_format(DARK EXTENDED("'KHR_materials_iridescence': {'iridescenceFactor': 1, "
                                      "'iridescenceIor': %g, 'iridescenceThicknessMaximum': %g}"),
                        index, thickness),
            PHYSICAL ", 'ambient': 1", 0);
        // A primary is a band of wavelengths, which one only comes near.
        assert_true(pixel_is_near(&on, 8, 8,
                                  (light){airy(index, thickness, 612), airy(index, thickness, 549),
                                          airy(index, thickness, 452)},
                                  5));
        stage_close(&on);
    }
}

static void diffuse_transmission_lets_light_through_from_behind(void **state) {
    (void)state;
#define PAPER                                                                                      \
    METAL "metallicFactor': 0, " EXTENDED(                                                         \
        "'KHR_materials_specular': {'specularFactor': 0}, 'KHR_materials_diffuse_transmission': "  \
        "{'diffuseTransmissionFactor': 0.75, 'diffuseTransmissionColorFactor': [1, 0.5, 0]}")
    show_in_sunlight(ASSAY_PI, PAPER);
    assert_middle(0.75 / ASSAY_PI, 0.375 / ASSAY_PI, 0);
    show_in_sunlight(0, PAPER);
    assert_grey(0.25 / ASSAY_PI);
}

/// Draws smooth glass over a ground that is white left of x = 8, and black from there.
static void show_glass(const char *changes, const char *keys) {
    write_square(
        AS_GLTF,
        test_format("{" METAL "metallicFactor': 0, " METAL "roughnessFactor': 0, %s}", changes));
    stage_open(&on,
               test_format("'clear': '#000000', 'root': {'type': 'container', 'children': "
                           "[{'type': 'sprite', 'frame': [0, 0, 8, 16]}, {'type': 'model', 'file': "
                           "'square.gltf', 'space': '2d', 'position': 8, 'light': [0, -1, 0]%s}]}",
                           keys),
               &assay_model_extension);
    stage_step(&on);
}

static void glass_tints_absorbs_and_bends_what_lies_behind_it(void **state) {
    (void)state;
#define GLASS(volume)                                                                              \
    EXTENDED("'KHR_materials_transmission': {'transmissionFactor': 1}, 'KHR_materials_volume': "   \
             "{" volume "}")
    // It reflects 4% of the ambient 0.4, and lets the rest through.
    show_glass(
        METAL "baseColorFactor': [1, 0.5, 1, 1], " GLASS(
            "'thicknessFactor': 4, 'attenuationDistance': 2, 'attenuationColor': [1, 1, 0.5]"),
        PHYSICAL);
    assert_light(&on, 6, 8, 0.016 + 0.96, 0.016 + 0.48, 0.016 + 0.24);
    assert_grey(0.016);

    // A normal at 30 degrees bends the ray by 30 - asin(1/3), which is 3 pixels over this way.
    show_glass(GLASS("'thicknessFactor': 16.42") ", " PRIMITIVE
                                                 "attributes/NORMAL': {'VEC3': [0.5,0,0.866, "
                                                 "0.5,0,0.866, 0.5,0,0.866, 0.5,0,0.866]}",
               PHYSICAL);
    assert_in_range(stage_pixel(&on, 10, 8) >> 24, 250, 253);
    assert_in_range(stage_pixel(&on, 11, 8) >> 24, 30, 35);
    stage_close(&on);

    show_glass(GLASS(""), "");
    assert_light(&on, 6, 8, decoded(102), decoded(102), decoded(102)); // simply lit, it is opaque
    stage_close(&on);
}

static void glass_bends_the_same_way_on_any_target_and_in_any_viewport(void **state) {
    (void)state;
    static const char *const ways[][2] = {
        {"", ""},
        {"'cache': true,", ""},
        {"'clip': [1, 2, 14, 13],", ""},
        {"", ", 'view': {'viewport': [3, 1, 12, 12], 'center': [9, 7]}"}};
    // The ground is white above y = 8, and the normal leans down, so rays bend up by 3 pixels.
    write_square(AS_GLTF,
                 "{" METAL "metallicFactor': 0, " METAL "roughnessFactor': 0, " GLASS(
                     "'thicknessFactor': 16.42") ", " PRIMITIVE
                                                 "attributes/NORMAL': {'VEC3': [0,-0.5,0.866, "
                                                 "0,-0.5,0.866, 0,-0.5,0.866, 0,-0.5,0.866]}}");
    for (size_t at = 0; at < ASSAY_COUNT(ways); at++) {
        stage_open(
            &on,
            test_format("'root': {'type': 'container', %s 'children': [{'type': 'sprite', 'frame': "
                        "[0, 0, 16, 16], 'tint': '#000000'}, {'type': 'sprite', 'frame': [0, 0, "
                        "16, 8]}, {'type': 'model', 'file': 'square.gltf', 'space': '2d', "
                        "'position': 8, 'light': [1, 0, 0], 'ambient': 0" PHYSICAL "}]}%s",
                        ways[at][0], ways[at][1]),
            &assay_model_extension);
        stage_step(&on);
        assert_light(&on, 8, 10, 0.96, 0.96, 0.96);
        assert_light(&on, 8, 11, 0, 0, 0);
        stage_close(&on);
    }
}

/// The middle of the square, in sunlight, with an extension that has these keys.
static uint32_t middle_with(const char *name, const char *others, const char *keys) {
    show_in_sunlight(
        0.9, test_format(METAL "baseColorFactor': [0.3, 0.2, 0.1, 1], " METAL
                               "metallicFactor': 0.2, " METAL
                               "roughnessFactor': 0.7, " EXTENDED("'KHR_materials_%s': {%s %s}"),
                         name, others, keys));
    const uint32_t pixel = stage_pixel(&on, 8, 8);
    stage_close(&on);
    return pixel;
}

static void the_texture_of_an_extension_scales_its_factor_by_its_own_channel(void **state) {
    (void)state;
    // The texels hold 0.2, which is 124 in sRGB, in the channels that count.
    static const char *const cases[][6] = {
        {"specular", "'specularColorFactor': [9, 9, 9],", "specularFactor", "specularTexture",
         "255,255,255,51"},
        {"specular", "'specularFactor': 1,", "specularColorFactor", "specularColorTexture",
         "124,124,124,255", "color"},
        {"clearcoat", "'clearcoatRoughnessFactor': 0.7,", "clearcoatFactor", "clearcoatTexture",
         "51,255,255,255"},
        {"clearcoat", "'clearcoatFactor': 1,", "clearcoatRoughnessFactor",
         "clearcoatRoughnessTexture", "255,51,255,255"},
        {"sheen", "'sheenRoughnessFactor': 1,", "sheenColorFactor", "sheenColorTexture",
         "124,124,124,255", "color"},
        {"sheen", "'sheenColorFactor': [1, 1, 1],", "sheenRoughnessFactor", "sheenRoughnessTexture",
         "255,255,255,51"},
        {"anisotropy", "", "anisotropyStrength", "anisotropyTexture", "255,128,51,255"},
        {"iridescence", "'iridescenceIor': 2.5,", "iridescenceFactor", "iridescenceTexture",
         "51,255,255,255"},
        {"transmission", "", "transmissionFactor", "transmissionTexture", "51,255,255,255"},
        {"diffuse_transmission", "", "diffuseTransmissionFactor", "diffuseTransmissionTexture",
         "255,255,255,51"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        const char *const *each = cases[at];
        const char *whole = test_format("'%s': %s", each[2], each[5] ? "[1, 1, 1]" : "1");
        const uint32_t scaled = middle_with(
            each[0], each[1],
            test_format("'%s': %s", each[2], each[5] ? "[0.2016, 0.2016, 0.2016]" : "0.2"));
        assert_int_equal(middle_with(each[0], each[1],
                                     test_format("%s, '%s': {'index': {'TEXELS': [%s]}}", whole,
                                                 each[3], each[4])),
                         scaled);
        assert_int_not_equal(middle_with(each[0], each[1], whole), scaled);
    }
}

static void an_extension_that_only_physical_lighting_would_show_is_refused_there(void **state) {
    (void)state;
    show_square(&on, "'extensionsUsed': ['EXT_lights_image_based']", "", 0);
    assert_int_equal(
        assay_scene_file_edit(on.file, json_of("{'set': {'it': {'lighting': 'physical'}}}")),
        ASSAY_ERROR_UNSUPPORTED);
    assert_contains(on.error.message,
                    "EXT_lights_image_based is not supported under physical lighting");
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_and_textures_give_the_metallic_roughness_model),
        cmocka_unit_test(a_point_light_fades_with_distance_and_range_and_a_spot_with_its_cone),
        cmocka_unit_test(lights_add_up_and_can_be_hidden_driven_or_left_out),
        cmocka_unit_test(a_normal_texture_tilts_by_tangents_given_or_found),
        cmocka_unit_test(occlusion_dims_only_ambient_light),
        cmocka_unit_test(neutral_tone_mapping_follows_khronos_curve),
        cmocka_unit_test(extensions_change_what_a_non_metal_reflects),
        cmocka_unit_test(clearcoat_sheen_and_anisotropy_follow_their_lobes),
        cmocka_unit_test(a_thin_film_interferes),
        cmocka_unit_test(diffuse_transmission_lets_light_through_from_behind),
        cmocka_unit_test(glass_tints_absorbs_and_bends_what_lies_behind_it),
        cmocka_unit_test(glass_bends_the_same_way_on_any_target_and_in_any_viewport),
        cmocka_unit_test(the_texture_of_an_extension_scales_its_factor_by_its_own_channel),
        cmocka_unit_test(an_extension_that_only_physical_lighting_would_show_is_refused_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
