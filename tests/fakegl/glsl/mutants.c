// Cuts a seed into words, and edits one. A word is mostly replaced by one of its own kind, which
// gets past the parser to the rules of the language.
#include "mutants.h"

#include "assay/random.h"
#include "base/text.h"
#include "support/test.h"

#include <ctype.h>

/// Each word has a space on both sides.
static const char *const kinds[] = {
    " void float int uint bool vec2 vec3 vec4 ivec2 ivec3 uvec2 uvec4 bvec2 mat2 mat3 mat4 mat2x3 "
    "mat4x3 sampler2D samplerCube sampler3D sampler2DShadow isampler2DArray ",
    " const uniform attribute varying in out inout invariant flat smooth centroid lowp mediump "
    "highp precision ",
    " std140 shared packed row_major column_major location ",
    " + - * / % << >> & | ^ && || ^^ < > <= >= == != = += -= *= /= %= |= ^= <<= , ",
    " ++ -- ! ~ - + ",
    " 0 1 2 3 9 1u 2u 0.5 1.0 2.0 1. 1e2 0.5f 0x3 010 100 300 true false ",
    " break continue discard return ",
    " if while switch ",
    " define undef ifdef ifndef if elif else endif pragma line error extension ",
    " x y z xy yx xx xyz rgb st r a w ",
    " max min clamp mix step smoothstep mod modf abs sign floor round sin length distance dot "
    "cross normalize reflect transpose inverse outerProduct any all not lessThan equal isnan dFdx "
    "fwidth ",
    " texture texture2D texture2DProj texture2DLod textureCube textureLod textureGrad textureProj "
    "textureOffset texelFetch textureSize ",
    " gl_Position gl_PointSize gl_VertexID gl_FragCoord gl_FrontFacing gl_PointCoord gl_FragColor "
    "gl_FragData gl_FragDepth gl_MaxDrawBuffers ",
};

typedef struct word {
    const char *text;
    int length;
} word;

typedef ASSAY_ARRAY(word) words;

static bool is_in_name(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static int word_length(const char *text) {
    const bool is_number = isdigit((unsigned char)text[text[0] == '.']);
    int length = 0;
    while (is_in_name(text[length]) || (is_number && text[length] == '.'))
        length++;
    return length > 0 ? length : ASSAY_MAX((int)strspn(text, "+-*/%<>=!&|^"), 1);
}

static words split(const char *text) {
    words found = {0};
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n")) {
        const word next = {text, word_length(text)};
        assert_true(ASSAY_PUSH(&found, next));
        text += next.length;
    }
    return found;
}

static word any_of(const char *text, assay_random *random) {
    words all = split(text);
    const word chosen = all.items[assay_random_below(random, (uint32_t)all.count)];
    ASSAY_ARRAY_FREE(&all);
    return chosen;
}

/// A word of the same kind; for a name of the shader's own, one that stands near.
static word alike(const words *all, size_t index, assay_random *random) {
    const word given = all->items[index];
    const char *spaced = test_format(" %.*s ", given.length, given.text);
    for (size_t i = 0; i < ASSAY_COUNT(kinds); i++)
        if (strstr(kinds[i], spaced))
            return any_of(kinds[i], random);
    for (size_t back = assay_random_below(random, 60); back < index; back++) {
        const word near = all->items[index - back];
        if (isalpha((unsigned char)*near.text) == isalpha((unsigned char)*given.text))
            return near;
    }
    return given;
}

/// The text with `length` bytes from `at` on replaced.
static const char *replaced(const char *text, const char *at, int length, const char *with) {
    return test_format("%.*s%s%s", (int)(at - text), text, with, at + length);
}

static word line_around(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return (word){at, (int)strcspn(at, "\n") + 1};
}

static const char *text_of(word given) {
    return test_format("%.*s", given.length, given.text);
}

static const char *edited(const char *text, const words *all, assay_random *random) {
    const size_t index = assay_random_below(random, (uint32_t)all->count);
    const word at = all->items[index], line = line_around(text, at.text);
    switch (assay_random_below(random, 10)) {
    case 0: return replaced(text, at.text, at.length, " ");
    case 1: return replaced(text, line.text, line.length, "");
    case 2:
        return replaced(text, line.text, 0, text_of(line_around(text, any_of(text, random).text)));
    case 3: {
        const word added = any_of(kinds[assay_random_below(random, ASSAY_COUNT(kinds))], random);
        return replaced(text, at.text, 0, test_format("%s ", text_of(added)));
    }
    case 4:
        return replaced(text, at.text, 0, test_format("%s ", text_of(any_of(kinds[1], random))));
    default: return replaced(text, at.text, at.length, text_of(alike(all, index, random)));
    }
}

mutant make_mutant(uint32_t number) {
    static const char *const names[MUTANT_SEED_COUNT] = {"100.vert", "100.frag", "300.vert",
                                                         "300.frag"};
    const char *name = names[number % MUTANT_SEED_COUNT];
    const char *seed =
        test_read(test_format("%s/tests/fakegl/glsl/seeds/%s", TEST_SOURCE_DIR, name));
    mutant made = {strstr(name, ".vert") ? RASTER_STAGE_VERTEX : RASTER_STAGE_FRAGMENT, seed};
    assay_random random = {number};
    words all = split(seed);
    while (number >= MUTANT_SEED_COUNT && strcmp(made.source, seed) == 0)
        made.source = edited(seed, &all, &random);
    ASSAY_ARRAY_FREE(&all);
    return made;
}
