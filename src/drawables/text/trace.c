// Takes a glyph's contours from HarfBuzz.
#include "text/face.h"

#if HB_VERSION_ATLEAST(7, 0, 0)
#define hb_font_get_glyph_shape hb_font_draw_glyph // its later name
#endif

typedef struct tracing {
    const assay_face *face;
    assay_glyph_key key;
    assay_affine transform;
    assay_outline *outline;
} tracing;

static assay_point in_pixels(const tracing *job, float x, float y) {
    return assay_face_to_pixels(job->face, job->key,
                                assay_affine_apply(job->transform, (assay_vec2){x, y}));
}

static void move_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x, float y,
                    void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_move(job->outline, in_pixels(job, x, y));
}

static void line_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x, float y,
                    void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_line(job->outline, in_pixels(job, x, y));
}

static void quadratic_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x1,
                         float y1, float x, float y, void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_quadratic(job->outline, in_pixels(job, x1, y1), in_pixels(job, x, y));
}

static void cubic_to(hb_draw_funcs_t *pen, void *data, hb_draw_state_t *state, float x1, float y1,
                     float x2, float y2, float x, float y, void *user) {
    (void)pen, (void)state, (void)user;
    const tracing *job = data;
    assay_outline_cubic(job->outline, in_pixels(job, x1, y1), in_pixels(job, x2, y2),
                        in_pixels(job, x, y));
}

hb_draw_funcs_t *assay_face_create_pen(void) {
    hb_draw_funcs_t *pen = hb_draw_funcs_create();
    hb_draw_funcs_set_move_to_func(pen, move_to, NULL, NULL);
    hb_draw_funcs_set_line_to_func(pen, line_to, NULL, NULL);
    hb_draw_funcs_set_quadratic_to_func(pen, quadratic_to, NULL, NULL);
    hb_draw_funcs_set_cubic_to_func(pen, cubic_to, NULL, NULL);
    return pen;
}

void assay_face_trace(const assay_face *face, assay_glyph_key key, assay_affine transform,
                      assay_outline *outline) {
    tracing job = {face, key, transform, outline};
    hb_font_get_glyph_shape(face->font, key.glyph, face->pen, &job);
}
