// The grammar of the random shaders. "$f" in a production stands for one of the rule 'f'.
//
// Two drivers round floats differently, so nothing discontinuous may depend on one: conditions and
// indices come from integers, which are exact. Floats stay within [-1, 1] and no production
// stretches a difference by much, so that errors stay far below one level of a colour.
#include "grammar.h"

/// Productions up to `leaf_count` name no rule that can lead back; only they are taken at depth.
typedef struct rule {
    char name;
    uint32_t leaf_count;
    const char *const *productions;
} rule;

#define RULE(name, leaf_count, ...)                                                                \
    {                                                                                              \
        name, leaf_count, (const char *const[]) {                                                  \
            __VA_ARGS__, NULL                                                                      \
        }                                                                                          \
    }

static const rule rules[] = {
    RULE('d', 6, "0", "1", "2", "3", "5", "7"),
    RULE('x', 4, "x", "y", "z", "w"),
    RULE('I', 4, "a", "b", "c", "counter"),
    RULE('F', 3, "p", "q", "v.$x"),
    RULE('i', 6, "$I", "$I", "$d", "cell.x", "cell.y", "numbers.$x", "($i + $i)", "($i - $i)",
         "($i * $i)", "(($i & 255) / (($i & 7) + 1))", "(($i & 1023) % 7)", "($i ^ $i)",
         "($i >> $d)", "int(uint($i) << $du)", "min($i, $i)", "clamp($i, -3, 9)", "sign($i)",
         "($b ? $i : $i)", "list[$i & 3]", "int[6](3, 1, 4, 1, 5, 9)[($i & 255) % 6]",
         "ivec3($i, $i, $i)[$i & 1]"),
    RULE('b', 4, "flag", "(cell.x > $I)", "(($I & 1) == 0)", "(numbers.$x < $d)", "($i < $i)",
         "(($i & 3) == ($i & 3))", "($b && $b)", "($b || $b)", "($b ^^ $b)", "(!$b)",
         "any(lessThan(ivec2($i, $i), cell))", "(uint($i) >= uint($i))"),
    RULE('f', 5, "$F", "$F", "0.$d", "-0.$d5", "smoothly.$x", "($f * $f)", "(0.5 * ($f + $f))",
         "(0.5 * ($f - $f))", "($f / (2.0 + $f))", "sin($f)", "cos(2.0 * $f)", "atan($f, 2.0 + $f)",
         "asin(0.7 * $f)", "exp($f - 1.0)", "log2(1.5 + 0.5 * $f)", "pow(0.6 + 0.4 * $f, 1.7)",
         "sqrt(0.6 + 0.4 * $f)", "tanh($f)", "abs($f)", "min($f, $f)", "max($f, $f)",
         "smoothstep(-1.0, 1.0, $f)", "($b ? $f : $f)", "(float($i & 15) / 15.0)",
         "(0.25 * dot($v, $v))", "(0.5 * length($v))", "$v[$i & 3]"),
    RULE(
        'v', 3, "v", "smoothly", "v.$x$x$x$x", "vec4($f, $f, $f, $f)", "colors[$i & 7]",
        "($v * $v)", "mix($v, $v, 0.5 + 0.5 * $f)", "mix($v, $v, bvec4($b, $b, $b, $b))",
        "(0.5 * vec4(mat2($v) * $v.xy, cross($v.xyz, $v.zyw).xy))",
        "normalize($v + vec4(2.0, 0.0, 0.0, 0.0))", "texelFetch(images[0], ivec2($i, $i) & 7, 0)",
        "($b ? textureLod(images[0], smoothly.xy, 0.0) : textureLod(images[1], smoothly.xy, 0.0))"),
    // Statements: plain, in a loop, and in main, which may call.
    RULE('s', 6, "a += $i;", "b = $i;", "c ^= $i;", "$F = $f;", "v = mix(v, $v, 0.5);",
         "flag = $b;", "list[$i & 3] = $i;", "v[$i & 3] = $f;", "if ($b) {\n$S}",
         "if ($b) {\n$S} else {\n$S}", "if ($b) {\n$S$R\n}",
         "for (int i = 0; i < $d; i++) {\na += i;\n$L}",
         "for (int i = $i & 3; i < 4; i++) {\n$Lb += i;\n}",
         "{\nint i = numbers.$x & 3;\nwhile (i-- > 0 && $b) {\n$L}\n}",
         "{\nint i = 0;\ndo {\n$L} while (++i < 3 && $b);\n}",
         "switch ($i & 3) {\ncase 1:\n$Scase 0:\n$Sbreak;\ndefault:\n$Scase 3:\n$s\n}"),
    RULE('l', 3, "$s", "$s", "$s", "if ($b) break;", "if ($b) continue;",
         "if ($b) {\n$L} else {\n$Sbreak;\n}",
         "switch ($i & 3) {\ncase 2:\n$Scontinue;\ncase 0:\nif ($b) break;\n$s\n}"),
    RULE('m', 3, "$s", "$s", "q = helper(a, v);", "if ($b) p = helper(c, v);",
         "for (int i = cell.x & 1; i < 2; i++) q = helper(b, v);"),
    RULE('S', 2, "$s\n", "$s\n$s\n"),
    RULE('L', 2, "$l\n$l\n", "$l\n$l\n$l\n"),
    RULE('K', 3, "", "", "if (($i & 7) == 3) discard;\n"),
};

#define HEAD                                                                                       \
    "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"  \
    "uniform ivec4 numbers;\nuniform vec4 colors[8];\nuniform sampler2D images[2];\n"              \
    "ivec2 cell;\nvec4 smoothly;\nint counter = 0;\n"
#define LOCALS                                                                                     \
    "int b = cell.y, c = numbers.x, list[4] = int[4](a, 1, b, 2);\nbool flag = a > b;\n"           \
    "float p = smoothly.x, q = v.y;\n"
#define HELPER "float helper(inout int a, vec4 v) {\n" LOCALS "counter++;\n$S$Sreturn $f;\n}\n"
#define BODY "int a = cell.x;\nvec4 v = smoothly;\n" LOCALS "$m\n$m\n$m\n$m\n"
#define SUMMARY                                                                                    \
    "0.4 * v + 0.2 * vec4(p, q, flag, p) + "                                                       \
    "0.05 * vec4(ivec4(a, b, c + counter, list[0] ^ list[1] ^ list[2] ^ list[3]) & 7)"

static const char vertex[] =
    HEAD "layout(location = 0) in vec3 position;\nlayout(location = 1) in vec4 data;\n"
         "out vec4 blend;\nflat out int salt;\n" HELPER
         "void main() {\ngl_Position = vec4(position, 1.0) * (2.0 + float(gl_VertexID & 2));\n"
         "gl_PointSize = float(5 + 3 * gl_VertexID);\n"
         "cell = ivec2(gl_VertexID, gl_VertexID / 3);\nsmoothly = blend = data;\nsalt = 1;\n" BODY
         "blend = " SUMMARY ";\nsalt = a & 3;\n}\n";

static const char fragment[] =
    HEAD "in vec4 blend;\nflat in int salt;\nout vec4 color;\n" HELPER
         "void main() {\ncell = ivec2(gl_FragCoord.xy) / (1 + $d * $d) + salt;\nsmoothly = blend;\n"
         "color = 0.5 + 0.5 * blend;\n" BODY "$Kcolor = 0.35 + " SUMMARY ";\n}\n";

enum {
    MAX_DEPTH = 4
};

typedef struct expansion {
    assay_text *text;
    assay_random *random;
    bool is_in_main; ///< The statement "$R" returns, with or without a value.
} expansion;

static const char *choose(assay_random *random, char name, int depth) {
    const rule *found = rules;
    while (found->name != name)
        found++;
    uint32_t count = found->leaf_count;
    while (depth < MAX_DEPTH && found->productions[count])
        count++;
    return found->productions[assay_random_below(random, count)];
}

static void expand(expansion *out, const char *production, int depth) {
    for (const char *at = production; *at; at++) {
        out->is_in_main |= strncmp(at, "void main", strlen("void main")) == 0;
        if (*at != '$')
            assay_text_append(out->text, at, 1);
        else if (*++at == 'R')
            expand(out, out->is_in_main ? "if (cell.y == $d) return;" : "return $f;", depth);
        else if (strchr("SL", *at))
            expand(out, choose(out->random, *at, depth), depth);
        else // A deep statement still gets some operators.
            expand(out, choose(out->random, *at, strchr("ifbv", *at) ? depth - 1 : depth),
                   depth + 1);
    }
}

void random_shader(assay_text *text, assay_random *random, bool is_vertex) {
    expand(&(expansion){text, random, false}, is_vertex ? vertex : fragment, 0);
}
