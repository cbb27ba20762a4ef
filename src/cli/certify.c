// `assay certify`: holds the renderers of modules, or the built-in ones, against the contract.
#include "playing.h"
#include "review.h"

#include "assay/certify.h"
#include "assay/renderer.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/json_file.h"

#include <inttypes.h>
#include <xxhash.h>

enum {
    MAX_MODULE_SIZE = 1 << 30,
    MAX_TIMEOUT_SECONDS = 3600,
};

typedef struct settings {
    cli_reports reports;
    const char *certificate, *check;
    double timeout;
    bool list;
} settings;

/// One run of the command.
typedef struct session {
    const settings *chosen;
    golden_suite *suite;
    json_t *extensions; ///< of the certificate
    size_t renderer_count;
    assay_error error;
} session;

static const char *const outcome_words[] = {
    [ASSAY_CHECK_PASSED] = "passed",
    [ASSAY_CHECK_FAILED] = "failed",
    [ASSAY_CHECK_NOT_APPLICABLE] = "not-applicable",
};

static void report_check(session *run, const char *renderer, const assay_check *check) {
    char name[FILENAME_MAX];
    snprintf(name, sizeof name, "%s/%s", renderer, check->rule->name);
    golden_case *test = golden_case_begin(run->suite, &(golden_case_desc){.name = name});
    if (check->outcome == ASSAY_CHECK_NOT_APPLICABLE)
        golden_case_report(test, GOLDEN_SKIPPED, "does not apply: %s", check->evidence);
    if (check->outcome == ASSAY_CHECK_FAILED) {
        golden_case_report(test, GOLDEN_FAILED, "rule: %s", check->rule->statement);
        golden_case_report(test, GOLDEN_FAILED, "evidence: %s", check->evidence);
        golden_case_report(test, GOLDEN_FAILED, "usual cause: %s", check->rule->usual_cause);
    }
    if (check->expected.pixels && check->actual.pixels) {
        const golden_image expected = golden_image_of(&check->expected);
        const golden_image actual = golden_image_of(&check->actual);
        golden_case_compare(test, "picture", &expected, &actual, NULL);
    }
    cli_print_verdict(name, golden_case_end(test));
}

static assay_status certify_specimen(session *run, const assay_specimen *specimen,
                                     json_t *renderers) {
    const assay_certify_desc desc = {
        .specimen = specimen,
        .only = run->chosen->check,
        .timeout_ms = (uint32_t)(run->chosen->timeout * 1000),
        .error = &run->error,
    };
    assay_certificate *certificate;
    ASSAY_TRY(assay_certify(&desc, &certificate));
    const char *name = specimen->binding->type->name;
    json_t *checks = json_object();
    const bool certified = assay_certificate_passed(certificate) && !desc.only;
    bool failed =
        json_array_append_new(renderers, json_pack("{so sb so}", "name", assay_json_text(name),
                                                   "certified", certified, "checks", checks));
    for (uint32_t i = 0; !failed && assay_certificate_check(certificate, i); i++) {
        const assay_check *check = assay_certificate_check(certificate, i);
        report_check(run, name, check);
        failed = json_object_set_new(checks, check->rule->name,
                                     json_string(outcome_words[check->outcome]));
    }
    assay_certificate_destroy(certificate);
    run->renderer_count++;
    return failed ? assay_fail_memory(&run->error) : ASSAY_OK;
}

/// A renderer that goes unchecked must not pass for a certified one.
static assay_status require_specimens(const assay_extension *extension, assay_error *error) {
    for (size_t i = 0; extension->renderers && extension->renderers[i]; i++) {
        const assay_renderer_type *type = extension->renderers[i]->type;
        const assay_specimen *const *specimen = extension->specimens;
        while (specimen && *specimen &&
               (!(*specimen)->binding || (*specimen)->binding->type != type))
            specimen++;
        if (!specimen || !*specimen)
            return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                              "the renderer '%s' has no entry in `specimens`, so there is nothing "
                              "to certify it with",
                              type && type->name ? type->name : "");
    }
    return ASSAY_OK;
}

/// Takes over `module`, which describes the file that the extension came from, or is NULL.
static assay_status certify_extension(session *run, const assay_extension *extension,
                                      json_t *module) {
    json_t *renderers = json_array();
    json_t *entry =
        json_pack("{so so* so}", "id", assay_json_text(extension->id ? extension->id : ""),
                  "module", module, "renderers", renderers);
    if (json_array_append_new(run->extensions, entry))
        return assay_fail_memory(&run->error);
    ASSAY_TRY(require_specimens(extension, &run->error));
    for (size_t i = 0; extension->specimens && extension->specimens[i]; i++)
        ASSAY_TRY(certify_specimen(run, extension->specimens[i], renderers));
    return ASSAY_OK;
}

static assay_status certify_module(session *run, const char *path, const assay_module *module) {
    assay_bytes bytes;
    ASSAY_TRY(assay_file_read(path, MAX_MODULE_SIZE, &bytes, &run->error));
    const XXH128_hash_t hash = XXH3_128bits(bytes.items, bytes.count);
    ASSAY_ARRAY_FREE(&bytes);
    json_t *described =
        json_pack("{so so}", "file", assay_json_text(assay_path_name(path)), "xxh128",
                  json_sprintf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64));
    if (!described)
        return assay_fail_memory(&run->error);
    const size_t before = run->renderer_count;
    assay_status status = certify_extension(run, assay_module_extension(module), described);
    if (status == ASSAY_OK && run->renderer_count == before)
        status = assay_fail(&run->error, ASSAY_ERROR_NOT_FOUND, "it has no renderer to certify");
    return assay_fail_within(&run->error, status, "%s", path);
}

static assay_status certify_all(session *run, cli_words paths, const cli_extensions *loaded) {
    for (size_t i = 0; i < paths.count; i++)
        ASSAY_TRY(certify_module(run, paths.items[i], loaded->modules.items[i]));
    if (!paths.count) {
        ASSAY_TRY(certify_extension(run, &assay_core_extension, NULL));
        for (size_t i = 0; cli_built_in_extensions[i]; i++)
            ASSAY_TRY(certify_extension(run, cli_built_in_extensions[i], NULL));
    }
    if (!run->chosen->certificate)
        return ASSAY_OK;
    json_t *certificate = json_pack("{si ss si si sO}", "version", CLI_CERTIFICATE_VERSION, //
                                    "assay", assay_version(), "sdk", ASSAY_SDK_VERSION,     //
                                    "pixel_contract", (int)fakegl_pixel_contract_version(), //
                                    "extensions", run->extensions);
    const assay_status status =
        certificate ? assay_json_save(run->chosen->certificate, certificate, &run->error)
                    : assay_fail_memory(&run->error);
    json_decref(certificate);
    return status;
}

static cli_exit list_rules(void) {
    for (uint32_t i = 0; assay_rule_at(i); i++)
        printf("%-26s %s\n", assay_rule_at(i)->name, assay_rule_at(i)->statement);
    return CLI_EXIT_OK;
}

static cli_exit run_command(const void *given, cli_words paths) {
    const settings *chosen = given;
    if (chosen->list)
        return list_rules();
    session run = {chosen, .extensions = json_array()};
    const golden_suite_desc desc = cli_suite_desc("assay certify", &chosen->reports);
    cli_extensions loaded;
    assay_status status = cli_extensions_open(paths, &loaded, &run.error);
    if (status == ASSAY_OK)
        status = golden_suite_create(&desc, &run.suite, &run.error);
    if (status == ASSAY_OK)
        status = certify_all(&run, paths, &loaded);
    const cli_exit result =
        status == ASSAY_OK ? cli_finish_suite(run.suite, &desc) : cli_fail("%s", run.error.message);
    golden_suite_destroy(run.suite);
    cli_extensions_close(&loaded);
    json_decref(run.extensions);
    return result;
}

static const cli_option options[] = {
    {"certificate", 0, CLI_TEXT, offsetof(settings, certificate), "FILE",
     "Write the outcomes as JSON, with the versions and each module's hash. The same module gives "
     "the same bytes."},
    CLI_REPORT_OPTIONS(settings),
    {"check", 0, CLI_TEXT, offsetof(settings, check), "NAME", "Run only this check."},
    {"timeout", 0, CLI_REAL, offsetof(settings, timeout), "SECONDS",
     "A check that takes longer has hung. The default is 30.", .minimum = 0.001,
     .maximum = MAX_TIMEOUT_SECONDS},
    {"list", 0, CLI_FLAG, offsetof(settings, list), NULL, "List the checks and their rules."},
    {0},
};

static const cli_example examples[] = {
    {"assay certify", "Certifies every built-in renderer."},
    {"assay certify ./confetti.so --junit junit.xml --certificate confetti.json",
     "Certifies a module's renderers, for CI."},
    {0},
};

const cli_command cli_certify_command = {
    .name = "certify",
    .summary = "Hold renderers against each rule of the SDK's contract.",
    .description = "Runs one check for each rule of the contract on each renderer of the modules, "
                   "or on every built-in renderer. A check that crashes or hangs fails, and the "
                   "rest still run. One that does not apply is reported as skipped, not as passed.",
    .operands = "[MODULE.so...]",
    .max_operands = CLI_ANY_NUMBER,
    .options = options,
    .examples = examples,
    .settings_size = sizeof(settings),
    .run = run_command,
};
