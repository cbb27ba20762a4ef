// The pass coordinator: one stack of passes, scissors and stencil clips.
//
// The low seven bits of a pixel's stencil count the clips that it is inside. The top bit is
// scratch, for filling a polygon even-odd.
#include "private.h"

#include "stencil.frag.h"
#include "stencil.vert.h"

enum {
    FAN_POINTS = 64,
    PARITY_BIT = 0x80,
    LEVEL_BITS = 0x7f,
};

typedef enum entry_kind {
    ENTRY_PASS,
    ENTRY_SCISSOR,
    ENTRY_STENCIL,
} entry_kind;

static const char *const entry_names[] = {"pass", "scissor", "stencil clip"};

typedef struct entry {
    entry_kind kind;
    assay_pass_state before;
} entry;

struct assay_coordinator {
    assay_device *device;
    ASSAY_ARRAY(entry) stack;
    size_t floor;    ///< entries below this belong to whoever is guarding
    bool unbalanced; ///< a pop was refused since the guard began
    bool retired;
    assay_program *stencil_program;
};

assay_coordinator *assay_coordinator_create(assay_device *device) {
    assay_coordinator *coordinator = ASSAY_NEW(assay_coordinator);
    if (coordinator)
        coordinator->device = device;
    return coordinator;
}

void assay_coordinator_retire(assay_coordinator *coordinator) {
    if (!coordinator)
        return;
    coordinator->retired = true;
    assay_program_destroy(coordinator->stencil_program);
    coordinator->stencil_program = NULL;
    ASSAY_ARRAY_FREE(&coordinator->stack);
}

void assay_coordinator_destroy(assay_coordinator *coordinator) {
    assay_coordinator_retire(coordinator);
    assay_free(coordinator);
}

uint32_t assay_coordinator_depth(const assay_coordinator *coordinator) {
    return (uint32_t)coordinator->stack.count;
}

static assay_status fail_retired(const assay_coordinator *coordinator) {
    return assay_fail(coordinator->device->error, ASSAY_ERROR_STATE,
                      "this pass coordinator was kept across a context loss; ask the backend for "
                      "it at each use");
}

static assay_status push(assay_coordinator *coordinator, entry_kind kind) {
    assay_device *device = coordinator->device;
    if (coordinator->retired)
        return fail_retired(coordinator);
    if (kind != ENTRY_PASS && !device->pass.open)
        return assay_fail(device->error, ASSAY_ERROR_STATE, "a %s was pushed outside any pass",
                          entry_names[kind]);
    if (!ASSAY_PUSH(&coordinator->stack, (entry){kind, device->pass}))
        return assay_fail_memory(device->error);
    return ASSAY_OK;
}

static void narrow_scissor(assay_device *device, assay_pixel_rect rect) {
    assay_pass_state *state = &device->pass;
    const assay_pass *pass = &state->pass;
    // Intersect in the view's pixels, where `rect` may be huge, and move only the result.
    const int32_t x = pass->viewport.x - pass->origin_x, y = pass->viewport.y - pass->origin_y;
    const assay_pixel_rect old = {state->scissor.x - x, state->scissor.y - y, state->scissor.width,
                                  state->scissor.height};
    state->scissor = assay_pixel_rect_intersection(old, rect);
    state->scissor.x += x;
    state->scissor.y += y;
    assay_device_set_pass_state(device, state);
}

static assay_status prepare_stencil(assay_coordinator *coordinator) {
    assay_device *device = coordinator->device;
    if (coordinator->stencil_program)
        return ASSAY_OK;
    _Static_assert(FAN_POINTS == 64, "the preamble says so too");
    const assay_program_desc desc = {.label = "stencil clip",
                                     .vertex_source = stencil_vert,
                                     .fragment_source = stencil_frag,
                                     .preamble = "#define FAN_POINTS 64\n"};
    return assay_program_create(device, &desc, &coordinator->stencil_program);
}

static void begin_stencil_writes(assay_coordinator *coordinator) {
    assay_device *device = coordinator->device;
    assay_program_use(coordinator->stencil_program);
    assay_device_set_vertex_input(device, NULL, 0, 0);
    assay_device_set_draw_state(device, (assay_draw_state){0});
    device->gl.ColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    device->gl.Enable(GL_STENCIL_TEST);
    device->cache.stencil_level = ASSAY_UNKNOWN;
}

static void draw_fan(assay_coordinator *coordinator, const assay_vec2 *points, uint32_t count) {
    assay_program_set(coordinator->stencil_program, "u_points", &points->x, 2 * count);
    coordinator->device->gl.DrawArrays(GL_TRIANGLE_FAN, 0, (GLsizei)count);
}

/// Writes `level` to each pixel in the scissor that passes the test, and ends the stencil writes.
static void cover(assay_coordinator *coordinator, GLenum test, uint32_t level, GLuint mask) {
    static const assay_vec2 viewport[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    const assay_gl *gl = &coordinator->device->gl;
    gl->StencilMask(0xff);
    gl->StencilFunc(test, (GLint)level, mask);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    draw_fan(coordinator, viewport, ASSAY_COUNT(viewport));
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

static assay_vec2 to_clip_space(const assay_pass *pass, assay_vec2 point) {
    return (assay_vec2){(point.x - (float)pass->origin_x) * 2 / (float)pass->viewport.width - 1,
                        1 - (point.y - (float)pass->origin_y) * 2 / (float)pass->viewport.height};
}

/// Flips the parity bit under each triangle of the polygon's fan, inside the clips so far.
static void mark_polygon(assay_coordinator *coordinator, const assay_vec2 *points, uint32_t count) {
    const assay_gl *gl = &coordinator->device->gl;
    const assay_pass_state *state = &coordinator->device->pass;
    gl->StencilMask(PARITY_BIT);
    gl->StencilFunc(GL_EQUAL, (GLint)state->stencil_level, LEVEL_BITS);
    gl->StencilOp(GL_KEEP, GL_KEEP, GL_INVERT);
    for (uint32_t first = 1; first + 1 < count; first += FAN_POINTS - 2) {
        assay_vec2 fan[FAN_POINTS] = {to_clip_space(&state->pass, points[0])};
        const uint32_t taken = ASSAY_MIN(count - first, FAN_POINTS - 1);
        for (uint32_t i = 0; i < taken; i++)
            fan[1 + i] = to_clip_space(&state->pass, points[first + i]);
        draw_fan(coordinator, fan, 1 + taken);
    }
}

assay_status assay_coordinator_push_stencil(assay_coordinator *coordinator,
                                            const assay_vec2 *points, uint32_t count) {
    assay_device *device = coordinator->device;
    assay_pass_state *state = &device->pass;
    if (coordinator->retired)
        return fail_retired(coordinator);
    if (state->open && !state->pass.target.has_depth_stencil)
        return assay_fail(device->error, ASSAY_ERROR_STATE,
                          "pass \"%s\" has no stencil buffer to clip with", state->pass.label);
    if (state->stencil_level == LEVEL_BITS)
        return assay_fail(device->error, ASSAY_ERROR_LIMIT,
                          "pass \"%s\" nests more than %d stencil clips", state->pass.label,
                          LEVEL_BITS);
    ASSAY_TRY(prepare_stencil(coordinator));
    ASSAY_TRY(push(coordinator, ENTRY_STENCIL));

    assay_bounds bounds = assay_bounds_empty();
    for (const assay_vec2 *point = points; point < points + count; point++)
        bounds = assay_bounds_union(bounds, (assay_bounds){point->x, point->y, point->x, point->y});
    narrow_scissor(device, assay_pixel_rect_around(bounds));
    begin_stencil_writes(coordinator);
    if (state->stencil_level == 0) {
        device->gl.StencilMask(0xff);
        device->gl.ClearBufferiv(GL_STENCIL, 0, &(GLint){0});
    }
    mark_polygon(coordinator, points, count);
    cover(coordinator, GL_NOTEQUAL, ++state->stencil_level, PARITY_BIT);
    assay_device_set_pass_state(device, state);
    return ASSAY_OK;
}

/// Undoes the top entry, whatever it is.
static void unwind(assay_coordinator *coordinator) {
    assay_device *device = coordinator->device;
    const entry *top = &coordinator->stack.items[--coordinator->stack.count];
    // The outermost clip is left in the buffer, since the next one starts by clearing.
    if (top->kind == ENTRY_STENCIL && top->before.stencil_level > 0) {
        begin_stencil_writes(coordinator);
        cover(coordinator, GL_LESS, top->before.stencil_level, LEVEL_BITS);
    }
    if (top->kind == ENTRY_PASS && device->extensions.PopDebugGroup)
        device->extensions.PopDebugGroup();
    assay_device_set_pass_state(device, &top->before);
}

static assay_status pop(assay_coordinator *coordinator, entry_kind kind) {
    assay_error *error = coordinator->device->error;
    if (coordinator->retired)
        return fail_retired(coordinator);
    if (coordinator->stack.count == coordinator->floor) {
        coordinator->unbalanced = true;
        return assay_fail(error, ASSAY_ERROR_STATE, "the caller has no %s of its own to end",
                          entry_names[kind]);
    }
    const entry_kind top = coordinator->stack.items[coordinator->stack.count - 1].kind;
    if (top != kind)
        return assay_fail(error, ASSAY_ERROR_STATE, "a %s cannot end while a %s is open inside it",
                          entry_names[kind], entry_names[top]);
    unwind(coordinator);
    return ASSAY_OK;
}

assay_status assay_coordinator_begin_pass(assay_coordinator *coordinator, const assay_pass *pass) {
    assay_device *device = coordinator->device;
    const assay_pass copy = *pass; // it may be the device's own, which is about to be replaced
    ASSAY_TRY(push(coordinator, ENTRY_PASS));
    if (device->extensions.PushDebugGroup) {
        const char *label = copy.label ? copy.label : "pass";
        device->extensions.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION_KHR, 0,
                                          (GLsizei)strnlen(label, ASSAY_LABEL_LENGTH), label);
    }
    assay_device_open_pass(device, &copy);
    return ASSAY_OK;
}

assay_status assay_coordinator_end_pass(assay_coordinator *coordinator) {
    return pop(coordinator, ENTRY_PASS);
}

assay_status assay_coordinator_push_scissor(assay_coordinator *coordinator, assay_pixel_rect rect) {
    ASSAY_TRY(push(coordinator, ENTRY_SCISSOR));
    narrow_scissor(coordinator->device, rect);
    return ASSAY_OK;
}

assay_status assay_coordinator_pop_scissor(assay_coordinator *coordinator) {
    return pop(coordinator, ENTRY_SCISSOR);
}

assay_status assay_coordinator_pop_stencil(assay_coordinator *coordinator) {
    return pop(coordinator, ENTRY_STENCIL);
}

assay_status assay_coordinator_guard(assay_coordinator *coordinator, const char *kind,
                                     const char *name, assay_pass_body body, void *user) {
    assay_error *error = coordinator->device->error;
    const size_t outer_floor = coordinator->floor, floor = coordinator->stack.count;
    const bool outer_unbalanced = coordinator->unbalanced;
    coordinator->floor = floor;
    coordinator->unbalanced = false;

    assay_status status = body(user);
    if (coordinator->unbalanced)
        status = assay_fail(
            error, ASSAY_ERROR_STATE,
            "%s \"%s\" is unbalanced: it ended a pass or clip that it had not begun", kind, name);
    else if (status == ASSAY_OK && coordinator->stack.count > floor)
        status = assay_fail(error, ASSAY_ERROR_STATE, "%s \"%s\" is unbalanced: it left a %s open",
                            kind, name, entry_names[coordinator->stack.items[floor].kind]);
    while (coordinator->stack.count > floor)
        unwind(coordinator);
    coordinator->floor = outer_floor;
    coordinator->unbalanced = outer_unbalanced;
    return status;
}

assay_status assay_coordinator_with_child_pass(assay_coordinator *coordinator,
                                               const assay_pass *pass, assay_pass_body body,
                                               void *user) {
    ASSAY_TRY(assay_coordinator_begin_pass(coordinator, pass));
    const assay_status status = assay_coordinator_guard(
        coordinator, "pass", coordinator->device->pass.pass.label, body, user);
    unwind(coordinator);
    return status;
}
