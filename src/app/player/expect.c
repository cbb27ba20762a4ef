// Reads an `expect`, and holds a frame against it. Without a frame, the same walk checks its form.
#include "player/expect.h"

#include "player/counters.h"

#include <inttypes.h>
#include <math.h>

enum {
    /// Finding a line takes a pass over the file, so a long timeline that fails throughout would
    /// take quadratic time. Later failures have only their key and their frame.
    MAX_PLACED_FAILURES = 100
};

typedef struct judge {
    assay_player *player;
    const assay_played_frame *frame; ///< NULL while only the form is checked
    assay_failures *failures;
} judge;

static assay_status ASSAY_PRINTF(3, 4)
    disappoint(const judge *court, assay_value place, const char *format, ...) {
    assay_text line = {0};
    if (court->failures->total++ < MAX_PLACED_FAILURES)
        assay_value_spell_place(place, &line);
    else
        assay_text_format(&line, "%s: %s", place.document->path, place.key ? place.key : "pixels");
    assay_text_add(&line, ": ");
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&line, format, arguments);
    va_end(arguments);
    const char *kept = line.failed ? NULL : assay_arena_string(court->failures->arena, line.data);
    assay_text_free(&line);
    return kept && ASSAY_PUSH(&court->failures->lines, kept)
               ? ASSAY_OK
               : assay_fail_memory(place.document->error);
}

typedef struct range {
    double min, max;
} range;

static const assay_field range_fields[] = {
    {ASSAY_FIELD(range, min, DOUBLE), .whole = true, .maximum = 0x1p53},
    {ASSAY_FIELD(range, max, DOUBLE), .whole = true, .maximum = 0x1p53},
    {0},
};

const assay_schema assay_range_schema = {sizeof(range), range_fields, &(const range){0, INFINITY}};

static assay_status read_range(assay_value value, range *allowed) {
    if (assay_value_kind_of(value) == ASSAY_VALUE_OBJECT && assay_value_count(value))
        return assay_value_read_object(value, &assay_range_schema, allowed);
    if (assay_value_kind_of(value) != ASSAY_VALUE_NUMBER)
        return assay_value_fail_expected(value, "a number, or bounds such as {\"max\": 10}");
    ASSAY_TRY(assay_value_read(value, range_fields, allowed));
    allowed->max = allowed->min;
    return ASSAY_OK;
}

/// Says where most of a counter's work went, if it is one that has shares.
static void name_largest_share(const assay_played_frame *frame, const char *counter,
                               assay_text *text) {
    const assay_played_root *root = NULL;
    for (uint32_t i = 0; !strcmp(counter, "engine_work") && i < frame->root_count; i++)
        if (!root || frame->roots[i].engine_work > root->engine_work)
            root = &frame->roots[i];
    if (root)
        assay_text_format(text, "; root \"%s\" takes %" PRIu64 ": %s (%s)", root->id,
                          root->engine_work, assay_tier_name(root->tier), root->reason);
    const assay_played_program *program = NULL;
    for (uint32_t i = 0; !strcmp(counter, "gpu_work") && i < frame->program_count; i++)
        if (!program || frame->programs[i].gpu_work > program->gpu_work)
            program = &frame->programs[i];
    if (program)
        assay_text_format(text, "; program \"%s\" takes %" PRIu64, program->name,
                          program->gpu_work);
}

static assay_status hold_counter(const judge *court, assay_value value) {
    range allowed;
    ASSAY_TRY(read_range(value, &allowed));
    if (allowed.min > allowed.max)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "\"min\" is above \"max\"");
    const uint64_t count =
        court->frame ? assay_played_counter(court->frame, value.key) : UINT64_MAX;
    const bool is_over = (double)count > allowed.max;
    if (count == UINT64_MAX || (!is_over && (double)count >= allowed.min))
        return ASSAY_OK;
    const char *bound = is_over ? "at most " : "at least ";
    assay_text share = {0};
    if (is_over)
        name_largest_share(court->frame, value.key, &share);
    const assay_status status =
        disappoint(court, value, "expected %s%.0f, but frame %u has %" PRIu64 "%s",
                   allowed.min == allowed.max ? "" : bound, is_over ? allowed.max : allowed.min,
                   court->frame->index, count, assay_text_string(&share));
    assay_text_free(&share);
    return status;
}

const char *assay_expect_tier(uint32_t index) {
    return assay_tier_name((assay_tier)index);
}

const char *assay_expect_cause(uint32_t index) {
    return assay_cause_name((assay_cause)index);
}

static const char *expect_replay(uint32_t index) {
    static const char *const words[] = {"batches", "entries", "nothing"};
    return index < ASSAY_COUNT(words) ? words[index] : NULL;
}

static uint32_t tier_of(const assay_played_root *root) {
    return root->tier;
}

static uint32_t cause_of(const assay_played_root *root) {
    return root->cause;
}

static uint32_t replay_of(const assay_played_root *root) {
    if (root->replayed_entries)
        return 1;
    return root->tier == ASSAY_TIER_REPLAY || root->tier == ASSAY_TIER_PATCH ? 0 : 2;
}

const char *assay_played_replay(const assay_played_root *root) {
    return expect_replay(replay_of(root));
}

/// Something of a root that one of a few words says.
typedef struct trait {
    const char *name;
    const char *(*word_at)(uint32_t index);
    uint32_t (*of)(const assay_played_root *root);
} trait;

static assay_status hold_root(const judge *court, assay_value value, const trait *asked) {
    assay_vocabulary known = {0};
    ASSAY_TRY(ASSAY_READ(value, STRING, &known.suggestion.typed));
    const char *wanted = known.suggestion.typed;
    uint32_t index = 0;
    for (; asked->word_at(index) && strcmp(asked->word_at(index), wanted) != 0; index++)
        assay_vocabulary_add(&known, asked->word_at(index));
    if (!asked->word_at(index))
        return assay_value_fail_unknown(value, asked->name, &known);
    if (!court->frame)
        return ASSAY_OK;

    const assay_played_root *root = assay_played_root_named(court->frame, value.key);
    if (!root)
        return disappoint(court, value,
                          "expected %s, but frame %u drew no root or retained container of this id",
                          wanted, court->frame->index);
    if (asked->of(root) == index)
        return ASSAY_OK;
    return disappoint(court, value, "expected %s, but frame %u has %s (%s)", wanted,
                      court->frame->index, asked->word_at(asked->of(root)), root->reason);
}

static assay_status hold_roots(const judge *court, assay_value by_id, const trait *asked) {
    ASSAY_TRY(assay_value_require(by_id, ASSAY_VALUE_OBJECT));
    ASSAY_FOR_EACH_VALUE(value, by_id) {
        ASSAY_TRY(hold_root(court, value, asked));
    }
    return ASSAY_OK;
}

static assay_status hold_tiers(const judge *court, assay_value by_id) {
    return hold_roots(court, by_id, &(trait){"tier", assay_expect_tier, tier_of});
}

static assay_status hold_causes(const judge *court, assay_value by_id) {
    return hold_roots(court, by_id, &(trait){"cause", assay_expect_cause, cause_of});
}

static assay_status hold_replays(const judge *court, assay_value by_id) {
    return hold_roots(court, by_id, &(trait){"kind of replay", expect_replay, replay_of});
}

static assay_status hold_skipped(const judge *court, assay_value value) {
    bool wanted;
    ASSAY_TRY(ASSAY_READ(value, BOOL, &wanted));
    if (!court->frame || wanted == (court->frame->skipped != ASSAY_SKIP_NONE))
        return ASSAY_OK;
    return disappoint(court, value, "frame %u was %s", court->frame->index,
                      wanted ? "drawn" : "skipped");
}

typedef struct pixel {
    assay_vec2 at;
    assay_color color;
} pixel;

static const assay_field pixel_fields[] = {
    {ASSAY_FIELD(pixel, at, VEC2), .required = true, .whole = true,
     .maximum = ASSAY_SCENE_FILE_MAX_SIDE},
    {ASSAY_FIELD(pixel, color, COLOR), .required = true},
    {0},
};

const assay_schema assay_pixel_schema = {sizeof(pixel), pixel_fields};

static assay_status hold_pixel(const judge *court, assay_value value, const assay_image *image) {
    pixel wanted;
    ASSAY_TRY(assay_value_read_object(value, &assay_pixel_schema, &wanted));
    if (!court->frame)
        return ASSAY_OK;
    const uint32_t x = (uint32_t)wanted.at.x, y = (uint32_t)wanted.at.y;
    if (x >= image->width || y >= image->height)
        return disappoint(court, value, "frame %u has no such pixel", court->frame->index);
    const assay_color actual = ((const assay_color *)image->pixels)[(size_t)y * image->width + x];
    if (!memcmp(&actual, &wanted.color, sizeof actual))
        return ASSAY_OK;
    return disappoint(court, value, "expected %s, but frame %u has #%02x%02x%02x%02x",
                      json_string_value(assay_value_member(value, "color").json),
                      court->frame->index, actual.r, actual.g, actual.b, actual.a);
}

static assay_status hold_pixels(const judge *court, assay_value list) {
    ASSAY_TRY(assay_value_require(list, ASSAY_VALUE_LIST));
    const assay_image *image = &(const assay_image){0};
    if (court->frame && !court->frame->skipped)
        ASSAY_TRY(assay_player_pixels(court->player, &image));
    ASSAY_FOR_EACH_VALUE(value, list) {
        ASSAY_TRY(hold_pixel(court, value, image));
    }
    return ASSAY_OK;
}

static const struct {
    const char *key;
    assay_status (*hold)(const judge *court, assay_value value);
} subjects[] = {
    {"tiers", hold_tiers},     {"causes", hold_causes}, {"replays", hold_replays},
    {"skipped", hold_skipped}, {"pixels", hold_pixels},
};

const char *assay_expect_subject(size_t index) {
    return index < ASSAY_COUNT(subjects) ? subjects[index].key : NULL;
}

static assay_status hold_member(const judge *court, assay_value member) {
    for (size_t i = 0; i < ASSAY_COUNT(subjects); i++) {
        if (!strcmp(member.key, subjects[i].key))
            return subjects[i].hold(court, member);
    }
    for (size_t i = 0; assay_counter_name(i); i++) {
        if (!strcmp(member.key, assay_counter_name(i)))
            return hold_counter(court, member);
    }
    assay_vocabulary known = {.suggestion.typed = member.key};
    for (size_t i = 0; i < ASSAY_COUNT(subjects); i++)
        assay_vocabulary_add(&known, subjects[i].key);
    for (size_t i = 0; assay_counter_name(i); i++)
        assay_vocabulary_add(&known, assay_counter_name(i));
    return assay_value_fail_unknown(member, "key", &known);
}

assay_status assay_expect_hold(assay_value expect, assay_player *player,
                               const assay_played_frame *frame, assay_failures *failures) {
    ASSAY_TRY(assay_value_allow_object(expect));
    ASSAY_FOR_EACH_VALUE(member, expect) {
        ASSAY_TRY(hold_member(&(judge){player, frame, failures}, member));
    }
    return ASSAY_OK;
}

assay_status assay_expect_validate(assay_value expect) {
    return assay_expect_hold(expect, NULL, NULL, NULL);
}
