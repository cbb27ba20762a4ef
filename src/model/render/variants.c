// Spells the macros and the sources of the model shader's variants.
#include "variants.h"

#include "base/text.h"

#include "common.glsl.h"
#include "model.vert.h"
#include "physical.frag.h"
#include "simple.frag.h"
#include "surface.glsl.h"

#define NAME(prefix, name) [ASSAY_##prefix##_##name] = #name

static const char *const feature_names[ASSAY_FEATURE_COUNT] = {
    NAME(FEATURE, PHYSICAL),
    NAME(FEATURE, UNLIT),
    NAME(FEATURE, LINEAR_COLOR),
    NAME(FEATURE, MATERIAL),
    NAME(FEATURE, SPATIAL),
    NAME(FEATURE, POINTS),
    NAME(FEATURE, FACETED),
    NAME(FEATURE, FLAT_AND_MIRRORED),
    NAME(FEATURE, EMISSIVE),
    NAME(FEATURE, SPECULAR_GLOSSINESS),
    NAME(FEATURE, CLEARCOAT),
    NAME(FEATURE, SHEEN),
    NAME(FEATURE, ANISOTROPY),
    NAME(FEATURE, IRIDESCENCE),
    NAME(FEATURE, TRANSMISSION),
    NAME(FEATURE, DISPERSION),
    NAME(FEATURE, NEUTRAL_TONE_MAPPING),
};

static const char *const role_names[ASSAY_ROLE_COUNT] = {
    NAME(ROLE, BASE_COLOR),
    NAME(ROLE, EMISSIVE),
    NAME(ROLE, METALLIC_ROUGHNESS),
    NAME(ROLE, NORMAL),
    NAME(ROLE, OCCLUSION),
    NAME(ROLE, SPECULAR),
    NAME(ROLE, SPECULAR_COLOR),
    NAME(ROLE, CLEARCOAT),
    NAME(ROLE, CLEARCOAT_ROUGHNESS),
    NAME(ROLE, CLEARCOAT_NORMAL),
    NAME(ROLE, SHEEN_COLOR),
    NAME(ROLE, SHEEN_ROUGHNESS),
    NAME(ROLE, ANISOTROPY),
    NAME(ROLE, IRIDESCENCE),
    NAME(ROLE, FILM_THICKNESS),
    NAME(ROLE, TRANSMISSION),
    NAME(ROLE, THICKNESS),
    NAME(ROLE, DIFFUSE_TRANSMISSION),
    NAME(ROLE, DIFFUSE_TRANSMISSION_COLOR),
};

static const char *const detail_names[ASSAY_DETAIL_COUNT] = {
    NAME(DETAIL, POSITION), NAME(DETAIL, NORMAL),     NAME(DETAIL, TANGENT),
    NAME(DETAIL, COLOR),    NAME(DETAIL, FIRST_SETS), NAME(DETAIL, LAST_SETS),
};

/// ROLE_TEXEL for every role, and ROLE_MAP as the index of each that has a map.
static void define_maps(assay_text *text, uint32_t maps) {
    uint32_t count = 0;
    for (int role = 0; role < ASSAY_ROLE_COUNT; role++) {
        const char *name = role_names[role];
        if (maps >> role & 1) {
            assay_text_format(
                text, "#define %s_MAP %u\n#define %s_TEXEL texture(u_maps[%u], map_uv(%u))\n", name,
                count, name, count, count);
            count++;
        } else {
            assay_text_format(text, "#define %s_TEXEL %s\n", name,
                              role == ASSAY_ROLE_BASE_COLOR ? "assay_sample(0, v_uv)"
                                                            : "vec4(1.0)");
        }
    }
    if (count > 0)
        assay_text_format(text, "#define MAP_COUNT %u\n", count);
}

/// PREFIX_DETAIL as the texel of each of these details.
static void define_texels(assay_text *text, const char *prefix, uint8_t details) {
    for (assay_detail detail = 0; detail < ASSAY_DETAIL_COUNT; detail++)
        if (assay_has_detail(details, detail))
            assay_text_format(text, "#define %s_%s %u\n", prefix, detail_names[detail],
                              assay_details_before(details, detail));
}

static void define_details(assay_text *text, assay_detail_layout layout) {
    assay_text_add(text, "#define DETAILS\n");
    define_texels(text, "OWN", layout.own);
    define_texels(text, "MORPH", layout.morphed);
    if (layout.morphed)
        assay_text_format(text, "#define MORPHS %d\n", ASSAY_MODEL_MAX_ACTIVE_MORPHS);
    if (layout.more_joint_sets)
        assay_text_format(text, "#define MORE_JOINT_SETS %d\n#define OWN_JOINTS %u\n",
                          layout.more_joint_sets,
                          assay_details_before(layout.own, ASSAY_DETAIL_COUNT));
}

static const char *preamble_of(const assay_model_variant *variant, assay_arena *memory) {
    assay_text text = {0};
    for (assay_feature feature = 0; feature < ASSAY_FEATURE_COUNT; feature++)
        if (assay_has_feature(variant, feature))
            assay_text_format(&text, "#define %s\n", feature_names[feature]);
    define_maps(&text, variant->maps);
    if (assay_reads_details(variant))
        define_details(&text, variant->details);
    assay_text_format(&text, "#define LIGHT_COUNT %u\n", variant->light_count);
    const char *preamble = text.failed ? NULL : assay_arena_string(memory, text.data);
    assay_text_free(&text);
    return preamble;
}

assay_status assay_variant_shader(assay_model_variants *variants, assay_backend *backend,
                                  const assay_model_variant *variant, assay_shader **shader) {
    const uint64_t *known = assay_map_find(&variants->known, variant, sizeof *variant);
    if (known) {
        *shader = (assay_shader *)(uintptr_t)*known;
        return ASSAY_OK;
    }
    assay_error *error = assay_device_error(assay_backend_device(backend));
    const char *lighting =
        assay_has_feature(variant, ASSAY_FEATURE_PHYSICAL) ? physical_frag : simple_frag;
    const assay_shader_desc desc = {
        .label = "model",
        .vertex_source = assay_arena_format(&variants->sources, "%s%s", common_glsl, model_vert),
        .fragment_source =
            assay_arena_format(&variants->sources, "%s%s%s", common_glsl, surface_glsl, lighting),
        .preamble = preamble_of(variant, &variants->sources),
    };
    if (!desc.vertex_source || !desc.fragment_source || !desc.preamble ||
        !ASSAY_RESERVE(&variants->shaders, variants->shaders.count + 1))
        return assay_fail_memory(error);
    ASSAY_TRY(assay_shader_create(backend, &desc, shader));
    variants->shaders.items[variants->shaders.count++] = *shader;
    return assay_map_put(&variants->known, variant, sizeof *variant, (uintptr_t)*shader)
               ? ASSAY_OK
               : assay_fail_memory(error);
}

void assay_variants_free(assay_model_variants *variants) {
    for (size_t at = 0; at < variants->shaders.count; at++)
        assay_shader_destroy(variants->shaders.items[at]);
    ASSAY_ARRAY_FREE(&variants->shaders);
    assay_map_free(&variants->known);
    assay_arena_free(&variants->sources);
}
