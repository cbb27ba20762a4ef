// #version and #extension: the directives that choose the language.
#include "glsl/literal.h"
#include "glsl/preprocess/preprocessor.h"

static bool is_offered(const glsl_unit *unit, const glsl_version *version) {
    return fakegl_offer_has_glsl(unit->offer, version->number);
}

_Noreturn static void refuse_version(glsl_compilation *compilation, glsl_token number,
                                     const char *profile) {
    const char *offered = "";
    for (const glsl_version *version = glsl_versions; version < glsl_versions + glsl_version_count;
         version++)
        if (is_offered(compilation->unit, version))
            offered = GLSL_FORMAT(&compilation->job, "%s%s%u%s%s", offered, *offered ? ", " : "",
                                  version->number, *version->profile ? " " : "", version->profile);
    glsl_fail(compilation, number.place, "this context has no version %s%s%s; it has %s",
              number.word->text, *profile ? " " : "", profile, offered);
}

static const glsl_version *named_version(glsl_preprocessor *preprocessor) {
    glsl_compilation *compilation = preprocessor->compilation;
    const glsl_token number = glsl_line_token(preprocessor, 1);
    const glsl_token word = glsl_line_token(preprocessor, 2);
    const bool has_profile = word.kind == GLSL_TOKEN_NAME;
    const char *profile = has_profile ? word.word->text : "";
    if (number.kind != GLSL_TOKEN_NUMBER)
        glsl_fail(compilation, number.place, "#version needs a number");
    glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 2 + has_profile));

    const glsl_literal literal = glsl_read_literal(compilation, number);
    for (const glsl_version *version = glsl_versions; version < glsl_versions + glsl_version_count;
         version++)
        if (literal.kind == FAKEGL_GLSL_INT && literal.value.bits == version->number &&
            strcmp(profile, version->profile) == 0 && is_offered(compilation->unit, version))
            return version;
    refuse_version(compilation, number, profile);
}

bool glsl_is_extended_by(const glsl_unit *unit, const glsl_extension *extension) {
    return glsl_opens(&unit->language, extension->versions) &&
           fakegl_offer_has(unit->offer, extension->feature);
}

void glsl_choose_version(glsl_preprocessor *preprocessor, bool has_directive) {
    glsl_unit *unit = preprocessor->compilation->unit;
    if (has_directive)
        unit->language.version = named_version(preprocessor);
    unit->language.open = unit->language.version->gate;

    glsl_predefine(preprocessor, "__LINE__", GLSL_MACRO_LINE, 0);
    glsl_predefine(preprocessor, "__FILE__", GLSL_MACRO_FILE, 0);
    glsl_predefine(preprocessor, "__VERSION__", GLSL_MACRO_OBJECT, unit->language.version->number);
    glsl_predefine(preprocessor, "GL_ES", GLSL_MACRO_OBJECT, 1);
    glsl_predefine(preprocessor, "GL_FRAGMENT_PRECISION_HIGH", GLSL_MACRO_OBJECT, 1);
    for (size_t i = 0; i < glsl_extension_count; i++)
        if (glsl_is_extended_by(unit, &glsl_extensions[i]))
            glsl_predefine(preprocessor, glsl_extensions[i].name, GLSL_MACRO_OBJECT, 1);
}

/// What an #extension directive asks for.
typedef enum behavior {
    DISABLE,
    WARN,
    ENABLE,
    REQUIRE,
} behavior;

static behavior read_behavior(glsl_preprocessor *preprocessor) {
    static const char *const names[] = {"disable", "warn", "enable", "require"};
    const glsl_token colon = glsl_line_token(preprocessor, 2);
    for (behavior each = DISABLE; colon.kind == GLSL_TOKEN_COLON && each <= REQUIRE; each++) {
        if (glsl_token_is(glsl_line_token(preprocessor, 3), names[each])) {
            glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 4));
            return each;
        }
    }
    glsl_fail(preprocessor->compilation, colon.place,
              "expected ':' and then require, enable, warn or disable");
}

void glsl_switch_extension(glsl_preprocessor *preprocessor) {
    glsl_compilation *compilation = preprocessor->compilation;
    glsl_language *language = &compilation->unit->language;
    const glsl_token name = glsl_directive_subject(preprocessor);
    const behavior wanted = read_behavior(preprocessor);
    const bool is_all = glsl_token_is(name, "all");
    if (preprocessor->has_seen_code)
        glsl_fail(compilation, name.place, "#extension has to come before all declarations");
    if (is_all && wanted >= ENABLE)
        glsl_fail(compilation, name.place, "'all' takes only warn or disable");

    bool is_known = is_all;
    for (size_t i = 0; i < glsl_extension_count; i++) {
        const glsl_extension *extension = &glsl_extensions[i];
        const bool is_named = glsl_token_is(name, extension->name);
        if ((is_named || is_all) && glsl_is_extended_by(compilation->unit, extension)) {
            language->open &= ~extension->gate;
            language->open |= wanted == DISABLE ? GLSL_NEVER : extension->gate;
            is_known = true;
        } else if (is_named && glsl_opens(language, extension->built_into)) {
            if (wanted == REQUIRE)
                glsl_require(compilation, name.place, GLSL_RULE_BUILT_IN_EXTENSION);
            is_known = true;
        }
    }
    if (!is_known && wanted == REQUIRE)
        glsl_fail(compilation, name.place, "the extension %s is not supported", name.word->text);
    if (!is_known)
        glsl_warn(compilation, name.place, "the extension %s is not supported", name.word->text);
}
