// Builds the arguments of a call from the call table's description of it, and spoils some.
#include "player.h"

#include "assay/random.h"
#include "tour.h"

#include <math.h>

enum {
    /// No size, count or pixel storage mode is spoiled to more than this...
    LARGEST_COUNT = 65,
    /// ...so this holds any image of 16-byte texels, with its skipped rows and images.
    MEMORY_SIZE = 3 * LARGEST_COUNT * LARGEST_COUNT * LARGEST_COUNT * 16,
    SLIP_SIZE = 4,
    MOST_SLIPS = 40,
};

static uint8_t input[MEMORY_SIZE], output[MEMORY_SIZE];

#define PICK(array, choice) (array)[(choice) % ASSAY_COUNT(array)]

/// Whether a huge value makes the call ask for neither the program's memory nor time.
static bool may_be_huge(const fakegl_parameter *parameter) {
    static const char *const parts[] = {"ffset", "src", "dst",   "level", "layer",   "index",
                                        "first", "ref", "start", "unit",  "location"};
    for (size_t i = 0; i < ASSAY_COUNT(parts); i++)
        if (strstr(parameter->name, parts[i]))
            return true;
    return strlen(parameter->name) == 1 && parameter->name[0] != 'n';
}

/// A neighbour of the enumerant, which is often of its family; or one that the tour uses.
static double spoil_enum(double value, uint32_t choice) {
    if (choice % 2) {
        size_t index = 0;
        while (index < fakegl_enum_count && fakegl_enums[index].value < value)
            index++;
        return value < 16 ? choice / 2 % 8
                          : fakegl_enums[(index + choice / 2 % 17 - 8) % fakegl_enum_count].value;
    }
    const double *arguments = tour_steps[choice / 2 % tour_length].arguments;
    for (int i = 0; i < FAKEGL_MAX_ARGUMENTS; i++)
        if (arguments[i] > 0x100)
            return arguments[i];
    return fakegl_enums[choice / 2 % fakegl_enum_count].value;
}

static double spoil(const fakegl_parameter *parameter, double value, uint32_t choice) {
    static const double counts[] = {-1,       0, 1, 2, 3, 4, 5, 8, 15, 16, 17, 32, LARGEST_COUNT,
                                    INT32_MIN};
    static const double huge[] = {INT32_MAX, INT32_MAX - 15, INT32_MIN + 1, 1 << 16, 8192};
    static const double reals[] = {0, -1, 0.5, 2, 1e-40, 1e38, -1e38, INFINITY, NAN};
    if (parameter->object != FAKEGL_OBJECT_NONE)
        return choice % 8;
    if (parameter->shape != FAKEGL_SHAPE_VALUE)
        return PICK(counts, choice % (ASSAY_COUNT(counts) - 1));
    switch (parameter->scalar) {
    case FAKEGL_SCALAR_FLOAT: return PICK(reals, choice);
    case FAKEGL_SCALAR_BITFIELD: return (uint32_t)value ^ 1u << choice % 16;
    case FAKEGL_SCALAR_ENUM:
    case FAKEGL_SCALAR_PRIMITIVE:
    case FAKEGL_SCALAR_FACTOR: return spoil_enum(value, choice);
    default: break;
    }
    if (parameter->scalar == FAKEGL_SCALAR_INT_OR_ENUM && value > 0x100)
        return spoil_enum(value, choice);
    return may_be_huge(parameter) && choice % 3 == 0 ? PICK(huge, choice / 3)
                                                     : PICK(counts, choice / 3);
}

/// Room for the arrays of one call.
typedef struct arrays {
    GLuint names[LARGEST_COUNT];
    const char *texts[LARGEST_COUNT];
} arrays;

static const void *pointer_for(const fakegl_parameter *parameter, double value, arrays *room) {
    const int64_t number = (int64_t)value;
    for (int i = 0; i < LARGEST_COUNT; i++) {
        room->names[i] = (GLuint)(number + i);
        room->texts[i] = tour_texts[(uint64_t)(number + i) % TOUR_TEXT_COUNT];
    }
    switch (parameter->shape) {
    case FAKEGL_SHAPE_ARRAY:
        return parameter->object || parameter->scalar == FAKEGL_SCALAR_ENUM ? (void *)room->names
                                                                            : input;
    case FAKEGL_SHAPE_STRING: return parameter->counter < 0 ? (const void *)room->texts[0] : input;
    case FAKEGL_SHAPE_STRINGS: return room->texts;
    case FAKEGL_SHAPE_CLEAR_VALUE: return input;
    case FAKEGL_SHAPE_PIXELS:
    case FAKEGL_SHAPE_COMPRESSED:
    case FAKEGL_SHAPE_INDICES: return number < 0 ? input : (void *)number;
    case FAKEGL_SHAPE_READBACK: return number < 0 ? output : (void *)number;
    case FAKEGL_SHAPE_ATTRIBUTE: return (void *)ASSAY_MAX(number, 0);
    case FAKEGL_SHAPE_UNUSED: return NULL;
    default: return output;
    }
}

static fakegl_argument argument_for(const fakegl_parameter *parameter, double value, arrays *room) {
    if (parameter->shape != FAKEGL_SHAPE_VALUE)
        return (fakegl_argument){.pointer = (void *)pointer_for(parameter, value, room)};
    if (parameter->scalar == FAKEGL_SCALAR_FLOAT)
        return (fakegl_argument){.real = (float)value};
    if (parameter->scalar == FAKEGL_SCALAR_LOCATION && value >= 0 && value < TOUR_TEXT_COUNT)
        value = glGetUniformLocation(client_integer(GL_CURRENT_PROGRAM), tour_texts[(int)value]);
    return (fakegl_argument){.integer = (int64_t)value};
}

static void call(const tour_step *step, player_outcome *outcome) {
    const fakegl_function *function = &fakegl_functions[step->id];
    fakegl_argument arguments[FAKEGL_MAX_ARGUMENTS];
    arrays rooms[FAKEGL_MAX_ARGUMENTS];
    for (int i = 0; i < function->parameter_count; i++)
        arguments[i] = argument_for(&function->parameters[i], step->arguments[i], &rooms[i]);
    const fakegl_argument result =
        function->invoke(fakegl_get_proc_address(function->registry_name), arguments);
    if (step->id == FAKEGL_CALL_MAP_BUFFER_RANGE && result.pointer)
        memset(result.pointer, 0x55, (size_t)arguments[2].integer);
    outcome->calls++;
    outcome->errors += glGetError() != GL_NO_ERROR;
}

static void spoil_argument(tour_step *step, uint32_t position, uint32_t choice) {
    const fakegl_function *function = &fakegl_functions[step->id];
    if (function->parameter_count == 0)
        return;
    position %= function->parameter_count;
    step->arguments[position] =
        spoil(&function->parameters[position], step->arguments[position], choice);
}

/// Spoils the step that is next, or first makes another call: from the tour, or any at all.
static void slip(const uint8_t bytes[SLIP_SIZE], tour_step *next, player_outcome *outcome) {
    const uint32_t kind = bytes[1] % 4, position = bytes[1] / 4, choice = bytes[2] << 8 | bytes[3];
    if (kind < 2) {
        spoil_argument(next, position, choice);
    } else if (kind == 2) {
        tour_step other = tour_steps[bytes[2] % tour_length];
        if (position % 2)
            spoil_argument(&other, position / 2, choice);
        call(&other, outcome);
    } else {
        tour_step other = {choice % FAKEGL_CALL_COUNT};
        for (uint32_t i = 0; i < fakegl_functions[other.id].parameter_count; i++)
            spoil_argument(&other, i, choice / (i + 1) + position);
        call(&other, outcome);
    }
}

player_outcome player_play(const uint8_t *bytes, size_t size) {
    for (uint32_t i = 0; i < 1 << 16; i++)
        input[i] = (uint8_t)(i * i * 2654435761u >> 24);
    player_outcome outcome = {0};
    for (size_t index = 0; index < tour_length; index++) {
        tour_step step = tour_steps[index];
        for (size_t at = 0; at + SLIP_SIZE <= size; at += SLIP_SIZE)
            if (bytes[at] % tour_length == index)
                slip(bytes + at, &step, &outcome);
        call(&step, &outcome);
    }
    return outcome;
}

player_observation player_observe(const fakegl_driver_desc *desc, const uint8_t *bytes,
                                  size_t size) {
    client opened = client_open(3, desc);
    player_observation seen = {.outcome = player_play(bytes, size)};
    const fakegl_counters counters = fakegl_driver_counters(opened.driver);
    seen.fragments = counters.fragments;
    seen.draw_calls = counters.draw_calls;

    // The player's context may be in any state, so another one reads the surface.
    EGLContext reader = eglCreateContext(opened.display, opened.config, EGL_NO_CONTEXT,
                                         (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    eglMakeCurrent(opened.display, opened.surface, opened.surface, reader);
    glReadPixels(0, 0, CLIENT_SIZE, CLIENT_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, seen.pixels);
    client_close(&opened);
    return seen;
}

void player_assert_seeds_agree(uint32_t first_seed, uint32_t count) {
    const fakegl_driver_desc plain = {
        .isa = ASSAY_ISA_PORTABLE, .threads = 1, .no_fast_paths = true};
    const fakegl_driver_desc fast = {.threads = 3};
    uint64_t errors = 0, draws = 0;
    for (uint32_t seed = first_seed; seed < first_seed + count; seed++) {
        assay_random random = {seed};
        uint8_t bytes[MOST_SLIPS * SLIP_SIZE];
        const size_t size = assay_random_below(&random, sizeof bytes);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)assay_random_next(&random);
        const player_observation first = player_observe(&plain, bytes, size);
        const player_observation second = player_observe(&fast, bytes, size);
        if (memcmp(&first, &second, sizeof first) != 0)
            fail_msg("seed %u gives two results", seed);
        errors += first.outcome.errors;
        draws += first.draw_calls;
    }
    assert_true(errors > count && draws > count);
}
