// `assay certify`: holds the renderers of modules, or the built-in ones, against the contract.
#include "certificate.h"
#include "playing.h"
#include "review.h"

#include "assay/renderer.h"
#include "base/text.h"

#include <inttypes.h>

enum {
    MAX_TIMEOUT_SECONDS = 3600
};

typedef struct settings {
    cli_reports reports;
    const char *certificate, *baseline, *scene, *portrait;
    int64_t seed;
    cli_words renderers, checks;
    double timeout;
    bool list;
} settings;

/// One run of the command.
typedef struct session {
    const settings *chosen;
    golden_suite *suite;
    json_t *certificate, *baseline;
    ASSAY_ARRAY(const char *) offered; ///< the names of the renderers so far, chosen or not
    bool baseline_has_any, wrote_scene, wrote_portrait;
    assay_error error;
} session;

static void report_check(session *run, const char *renderer, const assay_check *check,
                         bool passed_before) {
    char name[FILENAME_MAX];
    snprintf(name, sizeof name, "%s/%s", renderer, check->rule->name);
    golden_case *test =
        golden_case_begin(run->suite, &(golden_case_desc){.name = name, .section = renderer});
    const bool is_waived = check->outcome == ASSAY_CHECK_WAIVED;
    if ((is_waived || check->outcome == ASSAY_CHECK_NOT_APPLICABLE) && passed_before)
        golden_case_report(test, GOLDEN_FAILED, "it passed in %s, but no longer applies: %s",
                           run->chosen->baseline, check->evidence);
    else if (check->outcome == ASSAY_CHECK_NOT_APPLICABLE)
        golden_case_report(test, GOLDEN_SKIPPED, "does not apply: %s", check->evidence);
    else if (is_waived)
        golden_case_report(test, GOLDEN_SKIPPED, "not honoured, %s", check->evidence);
    if (check->outcome == ASSAY_CHECK_FAILED) {
        golden_case_report(test, GOLDEN_FAILED, "rule: %s", check->rule->statement);
        golden_case_report(test, GOLDEN_FAILED, "evidence: %s", check->evidence);
        golden_case_report(test, GOLDEN_FAILED, "usual cause: %s", check->rule->usual_cause);
    }
    if (check->scene)
        golden_case_report(test, GOLDEN_FAILED, "scene: %s", check->scene);
    if (check->expected.pixels && check->actual.pixels) {
        const golden_image expected = golden_image_of(&check->expected);
        const golden_image actual = golden_image_of(&check->actual);
        golden_case_compare(test, "shown on black", &expected, &actual, NULL);
    }
    cli_print_verdict(name, golden_case_end(test));
}

static bool has_word(const char *const *words, size_t count, const char *word) {
    for (size_t i = 0; i < count; i++)
        if (!strcmp(words[i], word))
            return true;
    return false;
}

/// Writes the first scene that fails, if that is asked for.
static assay_status save_scene(session *run, const char *text) {
    if (!text || !run->chosen->scene || run->wrote_scene)
        return ASSAY_OK;
    run->wrote_scene = true;
    json_t *scene;
    ASSAY_TRY(assay_json_parse("the scene", text, strlen(text), &scene, &run->error));
    const assay_status status = assay_json_save(run->chosen->scene, scene, &run->error);
    json_decref(scene);
    return status;
}

static assay_status save_portrait(session *run, const assay_certificate *results) {
    const char *path = run->chosen->portrait;
    uint64_t hash;
    const assay_image *portrait = assay_certificate_portrait(results, &hash);
    if (!path || !portrait)
        return ASSAY_OK;
    if (run->wrote_portrait)
        return assay_fail(&run->error, ASSAY_ERROR_ARGUMENT,
                          "--portrait shows one renderer; choose it with --renderer");
    run->wrote_portrait = true;
    ASSAY_TRY(assay_image_save(path, portrait, &run->error));
    printf("If %s looks right, pin it: kit->pin(kit, 0x%016" PRIx64 ");\n", path, hash);
    return ASSAY_OK;
}

static assay_status keep_results(session *run, const assay_certificate *results, bool has_all) {
    for (uint32_t i = 0; assay_certificate_check(results, i); i++)
        ASSAY_TRY(save_scene(run, assay_certificate_check(results, i)->scene));
    ASSAY_TRY(save_portrait(run, results));
    return cli_certificate_add_checks(run->certificate, results, has_all, &run->error);
}

/// `only` names one check, or is NULL for all.
static assay_status run_checks(session *run, const assay_specimen *specimen, const char *name,
                               const char *only) {
    const assay_certify_desc desc = {
        .specimen = specimen,
        .only = only,
        .timeout_ms = (uint32_t)(run->chosen->timeout * 1000),
        .error = &run->error,
        .seed = (uint32_t)run->chosen->seed,
    };
    assay_certificate *results;
    ASSAY_TRY(assay_certify(&desc, &results));
    const json_t *before = cli_certificate_checks(run->baseline, name);
    for (uint32_t i = 0; assay_certificate_check(results, i); i++) {
        const assay_check *check = assay_certificate_check(results, i);
        report_check(run, name, check, cli_certificate_passed(before, check->rule->name));
    }
    run->baseline_has_any |= before != NULL;
    const assay_status status = keep_results(run, results, !only);
    assay_certificate_destroy(results);
    return status;
}

static assay_status certify_specimen(session *run, const assay_specimen *specimen) {
    const cli_words renderers = run->chosen->renderers, checks = run->chosen->checks;
    const assay_renderer_type *type = specimen->binding ? specimen->binding->type : NULL;
    const char *name = type && type->name ? type->name : ""; // which `assay_certify` refuses
    if (!ASSAY_PUSH(&run->offered, name))
        return assay_fail_memory(&run->error);
    if (*name && renderers.count && !has_word(renderers.items, renderers.count, name))
        return ASSAY_OK;
    ASSAY_TRY(cli_certificate_add_renderer(run->certificate, name, &run->error));
    for (size_t i = 0; i < checks.count; i++)
        if (!has_word(checks.items, i, checks.items[i]))
            ASSAY_TRY(run_checks(run, specimen, name, checks.items[i]));
    return checks.count ? ASSAY_OK : run_checks(run, specimen, name, NULL);
}

/// The baseline promises each renderer that the extension had then.
static void miss_renderers(session *run, const char *id) {
    const char *name;
    for (size_t i = 0; (name = cli_certificate_renderer(run->baseline, id, i)); i++) {
        if (has_word(run->offered.items, run->offered.count, name))
            continue;
        golden_case *test =
            golden_case_begin(run->suite, &(golden_case_desc){.name = name, .section = name});
        golden_case_report(test, GOLDEN_FAILED, "it is in %s, but '%s' no longer has it",
                           run->chosen->baseline, id);
        cli_print_verdict(name, golden_case_end(test));
    }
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

/// `path` is that of the extension's module, or NULL for one that is built in.
static assay_status certify_extension(session *run, const assay_extension *extension,
                                      const char *path) {
    ASSAY_TRY(require_specimens(extension, &run->error));
    if (path && (!extension->specimens || !*extension->specimens))
        return assay_fail(&run->error, ASSAY_ERROR_NOT_FOUND, "it has no renderer to certify");
    const char *id = extension->id ? extension->id : "";
    ASSAY_TRY(cli_certificate_add_extension(run->certificate, id, path, &run->error));
    for (size_t i = 0; extension->specimens && extension->specimens[i]; i++)
        ASSAY_TRY(certify_specimen(run, extension->specimens[i]));
    if (!run->chosen->renderers.count)
        miss_renderers(run, id);
    return ASSAY_OK;
}

static assay_status require_renderer(session *run, const char *name) {
    if (has_word(run->offered.items, run->offered.count, name))
        return ASSAY_OK;
    assay_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < run->offered.count; i++)
        assay_suggestion_offer(&suggestion, run->offered.items[i]);
    const char *nearest = suggestion.nearest;
    return assay_fail(&run->error, ASSAY_ERROR_NOT_FOUND, "there is no renderer '%s'%s%s%s", name,
                      nearest ? "; did you mean '" : "", nearest ? nearest : "",
                      nearest ? "'?" : "");
}

/// An option that matched nothing is a slip, and must not pass for a clean run.
static assay_status require_matches(session *run) {
    for (size_t i = 0; i < run->chosen->renderers.count; i++)
        ASSAY_TRY(require_renderer(run, run->chosen->renderers.items[i]));
    if (run->chosen->portrait && !run->wrote_portrait)
        return assay_fail(&run->error, ASSAY_ERROR_STATE,
                          "there is no portrait to write: the check 'portrait' drew none");
    if (run->baseline && !run->baseline_has_any)
        return assay_fail(&run->error, ASSAY_ERROR_NOT_FOUND,
                          "%s: it certifies none of these renderers", run->chosen->baseline);
    return ASSAY_OK;
}

static assay_status certify_all(session *run, cli_words paths, const cli_extensions *loaded) {
    const settings *chosen = run->chosen;
    if (chosen->baseline)
        ASSAY_TRY(cli_certificate_load(chosen->baseline, &run->baseline, &run->error));
    for (size_t i = 0; i < paths.count; i++) {
        const assay_extension *extension = assay_module_extension(loaded->modules.items[i]);
        ASSAY_TRY(assay_fail_within(&run->error, certify_extension(run, extension, paths.items[i]),
                                    "%s", paths.items[i]));
    }
    if (!paths.count) {
        ASSAY_TRY(certify_extension(run, &assay_core_extension, NULL));
        for (size_t i = 0; cli_built_in_extensions[i]; i++)
            ASSAY_TRY(certify_extension(run, cli_built_in_extensions[i], NULL));
    }
    ASSAY_TRY(require_matches(run));
    return chosen->certificate ? assay_json_save(chosen->certificate, run->certificate, &run->error)
                               : ASSAY_OK;
}

/// What an earlier run left must not pass for this one's.
static assay_status remove_outputs(session *run, const char *const *inputs) {
    const struct {
        const char *path;
        golden_file_kind kind;
    } outputs[] = {{run->chosen->certificate, GOLDEN_FILE_CERTIFICATE},
                   {run->chosen->scene, GOLDEN_FILE_TIMELINE},
                   {run->chosen->portrait, GOLDEN_FILE_IMAGE}};
    for (size_t i = 0; i < ASSAY_COUNT(outputs); i++) {
        if (outputs[i].path)
            ASSAY_TRY(golden_file_remove(outputs[i].path, outputs[i].kind, inputs, &run->error));
    }
    return ASSAY_OK;
}

static cli_exit list_rules(void) {
    for (uint32_t i = 0; assay_rule_at(i); i++)
        printf("%-26s %s\n", assay_rule_at(i)->name, assay_rule_at(i)->statement);
    return CLI_EXIT_OK;
}

static cli_exit run_command(const void *given, cli_words paths) {
    const settings *chosen = given;
    if (chosen->list && (chosen->certificate || chosen->baseline || chosen->scene ||
                         chosen->portrait || cli_wants_reports(&chosen->reports)))
        return cli_fail("--list checks nothing, so it cannot certify or report");
    if (chosen->list)
        return list_rules();
    session run = {chosen, .certificate = cli_certificate_create()};
    golden_suite_desc desc = cli_suite_desc("assay certify", &chosen->reports);
    desc.inputs = (const char *[]){chosen->baseline, NULL};
    cli_extensions loaded = {0};
    assay_status status = golden_suite_create(&desc, &run.suite, &run.error);
    if (status == ASSAY_OK)
        status = remove_outputs(&run, desc.inputs);
    if (status == ASSAY_OK)
        status = cli_extensions_open(paths, &loaded, &run.error);
    if (status == ASSAY_OK)
        status = certify_all(&run, paths, &loaded);
    const cli_exit result = status == ASSAY_OK ? cli_finish_suite(run.suite, &desc)
                                               : cli_abandon_suite(run.suite, run.error.message);
    ASSAY_ARRAY_FREE(&run.offered);
    golden_suite_destroy(run.suite);
    cli_extensions_close(&loaded);
    json_decref(run.certificate);
    json_decref(run.baseline);
    return result;
}

static const cli_option options[] = {
    {"certificate", 0, CLI_TEXT, offsetof(settings, certificate), "FILE",
     "Write the outcomes as JSON, with the versions and each module's hash. The same module gives "
     "the same bytes."},
    {"baseline", 0, CLI_TEXT, offsetof(settings, baseline), "FILE",
     "An earlier certificate. A check that passed there fails if it no longer applies, as when a "
     "renderer has stopped recording, and so does a renderer that is gone."},
    {"portrait", 0, CLI_TEXT, offsetof(settings, portrait), "FILE",
     "Write a PNG of one renderer's samples, and print the hash that pins them."},
    {"scene", 0, CLI_TEXT, offsetof(settings, scene), "FILE",
     "If a random timeline fails, write the small scene file that it was shrunk to."},
    {"seed", 0, CLI_INTEGER, offsetof(settings, seed), "N",
     "Play other random timelines. The default is 0.", .maximum = UINT32_MAX},
    CLI_REPORT_OPTIONS(settings),
    {"renderer", 0, CLI_LIST, offsetof(settings, renderers), "NAME",
     "Certify only this renderer. May be repeated."},
    {"check", 0, CLI_LIST, offsetof(settings, checks), "NAME",
     "Run only this check. May be repeated."},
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
