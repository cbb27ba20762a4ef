// Builds certificates and reads them. They hold no time and no path, so that they are reproducible.
#include "certificate.h"
#include "review.h"

#include "assay/renderer.h"
#include "base/file.h"
#include "fakegl/record.h"

#include <inttypes.h>
#include <xxhash.h>

enum {
    MAX_MODULE_SIZE = 1 << 30
};

static const char *const outcome_words[] = {
    [ASSAY_CHECK_PASSED] = "passed",
    [ASSAY_CHECK_FAILED] = "failed",
    [ASSAY_CHECK_NOT_APPLICABLE] = "not-applicable",
    [ASSAY_CHECK_WAIVED] = "not-honoured",
};

json_t *cli_certificate_create(void) {
    return json_pack("{si ss si si s[]}", "version", CLI_CERTIFICATE_VERSION, //
                     "assay", assay_version(), "sdk", ASSAY_SDK_VERSION,      //
                     "pixel_contract", (int)fakegl_pixel_contract_version(),  //
                     "extensions");
}

static assay_status describe_module(const char *path, json_t **module, assay_error *error) {
    assay_bytes bytes = {0};
    ASSAY_TRY(assay_file_read(path, MAX_MODULE_SIZE, &bytes, error));
    const XXH128_hash_t hash = XXH3_128bits(bytes.items, bytes.count);
    ASSAY_ARRAY_FREE(&bytes);
    *module = json_pack("{so so}", "file", assay_json_text(assay_path_name(path)), "xxh128",
                        json_sprintf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64));
    return *module ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status append(json_t *object, const char *key, json_t *item, assay_error *error) {
    return json_array_append_new(json_object_get(object, key), item) ? assay_fail_memory(error)
                                                                     : ASSAY_OK;
}

assay_status cli_certificate_add_extension(json_t *certificate, const char *id,
                                           const char *module_path, assay_error *error) {
    json_t *module = NULL;
    if (module_path)
        ASSAY_TRY(describe_module(module_path, &module, error));
    return append(
        certificate, "extensions",
        json_pack("{so so* s[]}", "id", assay_json_text(id), "module", module, "renderers"), error);
}

static json_t *last_of(const json_t *object, const char *key) {
    const json_t *list = json_object_get(object, key);
    return json_array_get(list, json_array_size(list) - 1);
}

assay_status cli_certificate_add_renderer(json_t *certificate, const char *name,
                                          assay_error *error) {
    return append(last_of(certificate, "extensions"), "renderers",
                  json_pack("{so sb s[] s{}}", "name", assay_json_text(name), "certified", false,
                            "not_honoured", "checks"),
                  error);
}

assay_status cli_certificate_add_checks(json_t *certificate, const assay_certificate *results,
                                        bool is_every_check, assay_error *error) {
    json_t *renderer = last_of(last_of(certificate, "extensions"), "renderers");
    json_t *checks = json_object_get(renderer, "checks");
    if (json_object_set_new(renderer, "certified",
                            json_boolean(is_every_check && assay_certificate_passed(results))))
        return assay_fail_memory(error);
    uint64_t hash;
    if (assay_certificate_portrait(results, &hash) &&
        json_object_set_new(renderer, "portrait", json_sprintf("0x%016" PRIx64, hash)))
        return assay_fail_memory(error);
    for (uint32_t i = 0; assay_certificate_check(results, i); i++) {
        const assay_check *check = assay_certificate_check(results, i);
        if (json_object_set_new(checks, check->rule->name,
                                json_string(outcome_words[check->outcome])))
            return assay_fail_memory(error);
        if (check->outcome == ASSAY_CHECK_WAIVED)
            ASSAY_TRY(append(renderer, "not_honoured", json_string(check->rule->name), error));
    }
    return ASSAY_OK;
}

assay_status cli_certificate_load(const char *path, json_t **certificate, assay_error *error) {
    ASSAY_TRY(assay_json_load(path, certificate, error));
    const json_int_t version = json_integer_value(json_object_get(*certificate, "version"));
    if (version > CLI_CERTIFICATE_VERSION)
        return assay_fail(
            error, ASSAY_ERROR_UNSUPPORTED,
            "%s: the certificate is of version %lld, but Assay %s reads up to version %d", path,
            version, assay_version(), CLI_CERTIFICATE_VERSION);
    if (version < 1 || !json_is_array(json_object_get(*certificate, "extensions")))
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "%s: not a certificate: it needs a \"version\" and \"extensions\"", path);
    return ASSAY_OK;
}

static bool member_is(const json_t *object, const char *key, const char *word) {
    const char *text = json_string_value(json_object_get(object, key));
    return text && !strcmp(text, word);
}

const char *cli_certificate_renderer(const json_t *certificate, const char *id, size_t index) {
    const json_t *extensions = json_object_get(certificate, "extensions");
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const json_t *extension = json_array_get(extensions, i);
        if (member_is(extension, "id", id))
            return json_string_value(json_object_get(
                json_array_get(json_object_get(extension, "renderers"), index), "name"));
    }
    return NULL;
}

const json_t *cli_certificate_checks(const json_t *certificate, const char *renderer) {
    const json_t *extensions = json_object_get(certificate, "extensions");
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const json_t *renderers = json_object_get(json_array_get(extensions, i), "renderers");
        for (size_t j = 0; j < json_array_size(renderers); j++) {
            if (member_is(json_array_get(renderers, j), "name", renderer))
                return json_object_get(json_array_get(renderers, j), "checks");
        }
    }
    return NULL;
}

bool cli_certificate_passed(const json_t *checks, const char *check) {
    return member_is(checks, check, outcome_words[ASSAY_CHECK_PASSED]);
}
