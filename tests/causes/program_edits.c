// Edits one call of the program, and holds the causes against the edit.
#include "program.h"

#include "assay/random.h"

typedef struct edit {
    assay_random *random;
    program *it;
    size_t index;
    const char *property;
    /// How a cause may name its draw: by its label, or else by its number.
    const char *draws[2];
} edit;

static uint32_t below(const edit *self, size_t bound) {
    return assay_random_below(self->random, (uint32_t)bound);
}

/// The number of a quad's draw, after the clears and the blit that come before it.
static size_t number_of(const program *it, size_t index) {
    static const size_t others[] = {[PASS_SCENE] = 1, [PASS_BLUR] = 3, [PASS_SCREEN] = 4};
    size_t number = others[it->quads[index].pass];
    for (size_t at = 0; at <= index; at++)
        number += it->quads[at].pass != PASS_BAKE;
    return number;
}

static const char *name_quad(const program *it, size_t index) {
    if (it->has_labels)
        return test_format("\"quad %u\"", it->quads[index].id);
    return it->quads[index].pass == PASS_BAKE ? "an earlier frame [glDrawArrays"
                                              : test_format("draw %zu [", number_of(it, index));
}

static const char *change_quad(const edit *self, program_quad *quad) {
    switch (below(self, 10)) {
    case 0:
    case 1:
        quad->color[below(self, 3)] = assay_random_range(self->random, 0, 1);
        return "uniform color";
    case 2: quad->gain = assay_random_range(self->random, 0.2f, 0.9f); return "uniform gain";
    case 3:
        quad->corners[below(self, 4)] += assay_random_range(self->random, -0.2f, 0.2f);
        return "attribute at";
    case 4: quad->shader = 1 + below(self, 3); return "fragment shader";
    case 5:
        quad->blend = quad->blend ? (below(self, 2) ? GL_SRC_ALPHA : 0) : GL_ONE;
        return "blending";
    case 6:
        quad->depth_test = quad->depth_test && below(self, 2) ? 0 : GL_GREATER;
        return "the depth test";
    case 7: quad->is_nearest = true; return "the sampling of image";
    case 8: quad->is_scissored = true; return "the scissor box";
    default:
        quad->input = quad->input == INPUT_CHECKER ? INPUT_WHITE : INPUT_CHECKER;
        return "texture image";
    }
}

static program_quad take(program *it, size_t index) {
    const program_quad taken = it->quads[index];
    memmove(it->quads + index, it->quads + index + 1, (--it->count - index) * sizeof taken);
    return taken;
}

static void put(program *it, size_t index, program_quad quad) {
    memmove(it->quads + index + 1, it->quads + index, (it->count++ - index) * sizeof quad);
    it->quads[index] = quad;
}

static void add_quad(edit *self) {
    program_quad added = self->it->quads[self->index];
    added.id = PROGRAM_MOST_QUADS;
    added.color[1] = assay_random_range(self->random, 0, 1);
    added.corners[0] = assay_random_range(self->random, -1, 0);
    added.corners[3] = 1;
    put(self->it, self->index, added);
    self->property = "added";
    self->draws[0] = name_quad(self->it, self->index);
}

/// To pass one neighbour is also to be passed by it.
static void move_quad(edit *self) {
    program *it = self->it;
    const size_t from = self->index, to = below(self, it->count);
    if (it->quads[to].pass != it->quads[from].pass)
        return;
    put(it, to, take(it, from));
    self->property = "order";
    self->draws[0] = name_quad(it, to);
    self->draws[1] = to == from + 1 || from == to + 1 ? name_quad(it, from) : NULL;
}

static void make_edit(edit *self) {
    static const char *const clears[] = {"an earlier frame [glClear", "draw 1 [glClear",
                                         "draw 8 [glClear", "draw 11 [glClear"};
    program *it = self->it;
    self->index = below(self, it->count);
    self->draws[0] = name_quad(it, self->index);
    it->spare_textures = below(self, 3);
    const program_pass pass = it->quads[self->index].pass;
    switch (below(self, 16)) {
    case 0:
    case 1: take(it, self->index), self->property = "dropped"; break;
    case 2: add_quad(self); break;
    case 3:
    case 4: move_quad(self); break;
    case 5:
        it->clear[pass] = assay_random_range(self->random, 0.1f, 1);
        self->property = "the clear colour";
        self->draws[0] = clears[pass];
        break;
    case 6:
        it->checker_red = (uint8_t)below(self, 150);
        self->property = "texture image";
        self->draws[0] = name_quad(it, 3); // the first of its frame to sample that
        break;
    default: self->property = change_quad(self, &it->quads[self->index]);
    }
}

static bool is_edited(const edit *self, const json_t *causes, size_t index) {
    const char *draw = judge_member(causes, index, "draw");
    return strstr(draw, self->draws[0]) || (self->draws[1] && strstr(draw, self->draws[1]));
}

judge_tally program_edits_run(uint64_t seed, bool has_labels, uint32_t count) {
    const program original = program_original(has_labels);
    program_store(&original);
    assay_random random = {seed};
    judge_tally tally = {0};
    while (tally.edits < count) {
        program edited = original;
        edit made = {&random, &edited, .property = "nothing"};
        make_edit(&made);
        const json_t *causes = program_causes(&edited);
        if (!causes)
            continue;
        bool is_slander = false;
        for (size_t at = 0; at < json_array_size(causes); at++)
            is_slander |= !is_edited(&made, causes, at);
        const bool is_right = is_edited(&made, causes, 0) &&
                              strcmp(judge_member(causes, 0, "property"), made.property) == 0;
        judge_count(&tally, is_right, is_slander,
                    test_format("%s of %s", made.property, made.draws[0]), causes);
    }
    return tally;
}
