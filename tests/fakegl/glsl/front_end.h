// Compiles and links through the front end's own interface, with no GL context.
#pragma once

#include "glsl/glsl.h"
#include "support/test.h"

/// The starts of shaders of each version.
#define ES_100 "precision mediump float;\n"
#define ES_300 "#version 300 es\nprecision highp float;\n"

/// Shaders of version 300 that do nothing.
#define EMPTY_300 ES_300 "void main() {}"

/// What the tests compile under: OpenGL ES 3.0 with the lowest limits.
const fakegl_offer *test_offer(void);

/// A cmocka group fixture: it holds the compiler, and all that the functions below return.
int front_end_setup(void **state);
int front_end_teardown(void **state);

/// Compiles one shader, valid or not.
const fakegl_glsl_shader *compile(raster_stage stage, const char *source);
const fakegl_glsl_shader *compile_for(const fakegl_offer *offer, raster_stage stage,
                                      const char *source);

/// Links two shaders, which have to compile, with what else `desc` asks for.
const fakegl_glsl_program *link_with(const char *vertex, const char *fragment,
                                     fakegl_glsl_link_desc desc);

/// Links two shaders, and fails with the log unless that works.
const fakegl_glsl_program *link_valid(const char *vertex, const char *fragment);

/// Compiles a fragment shader.
const fakegl_glsl_shader *compile_fragment(const char *source);

/// Asserts that a fragment shader compiles, and keeps to the specification.
void assert_accepted(const char *source);

/// The bits of the first channel of a fragment shader, which has to come to a constant.
uint32_t folded_red(const char *source);

/// `text`, `count` times over.
const char *repeated(const char *text, int count);

/// Asserts that a shader or a program was refused, and that its log has `reason` in it.
#define assert_refused(outcome, reason)                                                            \
    do {                                                                                           \
        const __typeof__(outcome) assert_refused_outcome = (outcome);                              \
        assert_contains(assert_refused_outcome->log, reason);                                      \
        assert_false(assert_refused_outcome->is_valid);                                            \
    } while (0)
