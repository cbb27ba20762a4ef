// Expands patterns from left to right, so a seed gives the same text under every compiler.
#include "grammar.h"

#include "base/text.h"
#include "support/test.h"

#include <stdlib.h>

static void expand(grammar *speaker, const char *at, assay_text *text);

/// The `|` or `)` that ends the alternative which starts here.
static const char *end_of_alternative(const char *at) {
    for (int depth = 0; depth > 0 || (*at != '|' && *at != ')'); at++) {
        assert_true(*at);
        depth += (*at == '(') - (*at == ')');
    }
    return at;
}

// Each of these starts after its mark, and returns where the pattern goes on.

static const char *expand_choice(grammar *speaker, const char *at, assay_text *text) {
    uint32_t count = 1;
    const char *end = end_of_alternative(at);
    for (; *end == '|'; count++)
        end = end_of_alternative(end + 1);
    for (uint32_t skipped = assay_random_below(&speaker->random, count); skipped > 0; skipped--)
        at = end_of_alternative(at) + 1;
    expand(speaker, at, text);
    return end + 1;
}

static const char *expand_number(grammar *speaker, const char *at, assay_text *text) {
    char *end;
    const double low = strtod(at, &end), high = strtod(end, &end);
    const double steps = memchr(at, '.', (size_t)(end - at)) ? 100 : 1;
    const uint32_t step =
        assay_random_below(&speaker->random, (uint32_t)((high - low) * steps) + 1);
    assay_text_format(text, "%.*f", steps > 1 ? 2 : 0, low + step / steps);
    return end + 1;
}

static const char *expand_color(grammar *speaker, const char *at, assay_text *text) {
    const uint32_t never_faint = 0x40404080, bits = (uint32_t)assay_random_next(&speaker->random);
    assay_text_format(text, "#%08x", bits | never_faint);
    return at;
}

static const char *look_up(const grammar_rule *rule, const char *name, size_t length) {
    while (rule->name && (strncmp(rule->name, name, length) != 0 || rule->name[length]))
        rule++;
    return rule->text;
}

static const char *expand_name(grammar *speaker, const char *at, assay_text *text) {
    const size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
    const char *variable = look_up(speaker->variables, at, length);
    const char *rule = look_up(speaker->rules, at, length);
    if (variable)
        assay_text_add(text, variable);
    else if (rule)
        expand(speaker, rule, text);
    else
        fail_msg("no rule or variable is called %.*s", (int)length, at);
    return at + length;
}

static void expand(grammar *speaker, const char *at, assay_text *text) {
    while (*at && *at != '|' && *at != ')') {
        const char mark = *at++;
        switch (mark) {
        case '(': at = expand_choice(speaker, at, text); break;
        case '<': at = expand_number(speaker, at, text); break;
        case '#': at = expand_color(speaker, at, text); break;
        case '$': at = expand_name(speaker, at, text); break;
        default: assay_text_append(text, mark == '\'' ? "\"" : &mark, 1);
        }
    }
}

json_t *grammar_spell(grammar *speaker, const char *pattern) {
    assay_text text = {0};
    expand(speaker, pattern, &text);
    json_t *value;
    assay_error error;
    if (assay_json_parse("pattern", text.data, text.length, &value, &error) != ASSAY_OK)
        fail_msg("%s\n%s", error.message, text.data);
    assay_text_free(&text);
    return value;
}
