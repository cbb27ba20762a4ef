// Reads integers and floats.
#include "glsl/literal.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

/// A float keeps double precision for folding, but has only the range of float32.
static glsl_literal read_float(glsl_compilation *compilation, const char *text, char **end) {
    const locale_t plain = glsl_allocated(&compilation->job, newlocale(LC_ALL_MASK, "C", NULL));
    const double real = strtod_l(text, end, plain);
    freelocale(plain);
    const float rounded = (float)real;
    return (glsl_literal){
        .kind = FAKEGL_GLSL_FLOAT,
        .value = {isinf(rounded) || rounded == 0 ? rounded : real, assay_float_bits(rounded)},
        .has_suffix = **end == 'f' || **end == 'F',
    };
}

static glsl_literal read_integer(glsl_compilation *compilation, glsl_token token, int base,
                                 char **end) {
    const unsigned long long number = strtoull(token.word->text, end, base);
    if (number > UINT32_MAX)
        glsl_fail(compilation, token.place, "%s does not fit in 32 bits", token.word->text);
    const bool is_unsigned = **end == 'u' || **end == 'U';
    return (glsl_literal){
        .kind = is_unsigned ? FAKEGL_GLSL_UINT : FAKEGL_GLSL_INT,
        .value = {.bits = (uint32_t)number},
        .has_suffix = is_unsigned,
    };
}

glsl_literal glsl_read_literal(glsl_compilation *compilation, glsl_token token) {
    const char *text = token.word->text;
    const bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const int base = is_hexadecimal ? 16 : text[0] == '0' ? 8 : 10;
    char *end;
    const glsl_literal literal = !is_hexadecimal && strpbrk(text, ".eE")
                                     ? read_float(compilation, text, &end)
                                     : read_integer(compilation, token, base, &end);
    if (end[literal.has_suffix] != '\0')
        glsl_fail(compilation, token.place, "'%s' is not a number", text);
    return literal;
}
