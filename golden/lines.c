// The lines of a record. Frames in a row that differ in nothing but numbers share one, so that a
// change to a scene rewrites a few lines however long its timeline is:
//
//     {"frame": 2, "through": 4, "tiers": {"world": "patch"}, "passes": 1, "fragments": [9, 7, 8]}
//
// A number stands for every frame of its line, and a list has one for each. Nothing is lost.
#include "state.h"

enum {
    FEWEST_JOINED = 3,
    MOST_JOINED = 500,
    /// In a record. A few bytes stand for many frames, so the size of the file is no limit.
    MOST_FRAMES = 1 << 22,
};

static bool is_alike(json_t *a, const json_t *b) {
    if (!json_is_object(a) || !json_is_object(b))
        return (json_is_integer(a) && json_is_integer(b)) || json_equal(a, b);
    for (void *at = json_object_iter(a); at; at = json_object_iter_next(a, at))
        if (!is_alike(json_object_iter_value(at), json_object_get(b, json_object_iter_key(at))))
            return false;
    return json_object_size(a) == json_object_size(b);
}

/// The member `key` of each of `objects`.
static json_t *column_of(const json_t *objects, const char *key) {
    json_t *column = json_array();
    for (size_t at = 0; at < json_array_size(objects); at++) {
        if (json_array_append(column, json_object_get(json_array_get(objects, at), key)) != 0) {
            json_decref(column);
            return NULL;
        }
    }
    return column;
}

static json_t *join_values(json_t *values);

/// Adds to `line`, which it takes over, the members of alike objects that it lacks.
static json_t *join_objects(json_t *line, const json_t *objects) {
    json_t *first = json_array_get(objects, 0);
    for (void *at = json_object_iter(first); at; at = json_object_iter_next(first, at)) {
        const char *key = json_object_iter_key(at);
        if (!json_object_get(line, key) &&
            json_object_set_new(line, key, join_values(column_of(objects, key))) != 0) {
            json_decref(line);
            return NULL;
        }
    }
    return line;
}

/// Takes over a list of alike values, which may be NULL.
static json_t *join_values(json_t *values) {
    json_t *first = json_array_get(values, 0);
    size_t same = 0;
    while (json_equal(first, json_array_get(values, same)))
        same++;
    json_t *joined = same == json_array_size(values) ? json_incref(first)
                     : json_is_object(first)         ? join_objects(json_object(), values)
                                                     : json_incref(values);
    json_decref(values);
    return joined;
}

/// How many frames from `first` on share a line.
static size_t length_of_line(const json_t *frames, size_t first) {
    json_t *head = json_array_get(frames, first);
    size_t length = 1;
    for (const json_t *next;
         length < MOST_JOINED && (next = json_array_get(frames, first + length)); length++)
        if (golden_number(next, "frame") != golden_number(head, "frame") + (json_int_t)length ||
            !is_alike(head, next))
            break;
    return length < FEWEST_JOINED ? 1 : length;
}

static json_t *make_line(const json_t *frames, size_t first, size_t length) {
    json_t *head = json_array_get(frames, first);
    if (length == 1)
        return json_incref(head);
    json_t *run = json_array();
    for (size_t at = 0; at < length; at++)
        json_array_append(run, json_array_get(frames, first + at));
    const json_int_t index = golden_number(head, "frame");
    json_t *line = json_array_size(run) == length
                       ? join_objects(json_pack("{sI sI}", "frame", index, "through",
                                                index + (json_int_t)length - 1),
                                      run)
                       : NULL;
    json_decref(run);
    return line;
}

json_t *golden_frames_join(const json_t *frames) {
    json_t *lines = json_array();
    for (size_t first = 0, length; first < json_array_size(frames); first += length) {
        length = length_of_line(frames, first);
        if (json_array_append_new(lines, make_line(frames, first, length)) != 0) {
            json_decref(lines);
            return NULL;
        }
    }
    return lines;
}

/// The name of a list in `object` that has not `length` items, or NULL.
static const char *find_misfit(json_t *object, size_t length) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        if (json_is_array(value) ? json_array_size(value) != length
                                 : find_misfit(value, length) != NULL)
            return json_object_iter_key(at);
    }
    return NULL;
}

/// What a value of a line is in its frame number `index`. NULL without memory.
static json_t *pick(json_t *value, size_t index) {
    if (!json_is_object(value))
        return json_incref(json_is_array(value) ? json_array_get(value, index) : value);
    json_t *picked = json_object();
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        if (json_object_set_new(picked, json_object_iter_key(at),
                                pick(json_object_iter_value(at), index)) != 0) {
            json_decref(picked);
            return NULL;
        }
    }
    return picked;
}

static assay_status part_line(const json_t *lines, size_t place, json_t *frames,
                              assay_error *error) {
    json_t *line = json_array_get(lines, place);
    const json_t *through = json_object_get(line, "through"),
                 *next = json_array_get(lines, place + 1);
    if (!through)
        return json_array_append(frames, line) == 0 ? ASSAY_OK : assay_fail_memory(error);
    const json_int_t first = golden_number(line, "frame"), last = json_integer_value(through);
    if (!json_is_integer(through) || last < first || (next && last >= golden_number(next, "frame")))
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "frames[%zu].through: expected a whole number from %lld to before the "
                          "next line's frame",
                          place, first);
    if (last - first >= MOST_JOINED || json_array_size(frames) > MOST_FRAMES)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "frames[%zu]: past the limit of %d frames a line, or %d in all", place,
                          MOST_JOINED, MOST_FRAMES);
    const size_t length = (size_t)(last - first) + 1;
    const char *misfit = find_misfit(line, length);
    if (misfit)
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "frames[%zu].%s: expected one value, or a list of %zu", place, misfit,
                          length);
    for (size_t index = 0; index < length; index++) {
        json_t *frame = pick(line, index);
        json_object_del(frame, "through");
        if (json_array_append_new(frames, frame) != 0 ||
            json_object_set_new(frame, "frame", json_integer(first + (json_int_t)index)) != 0)
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

assay_status golden_frames_part(json_t *record, assay_error *error) {
    const json_t *lines = json_object_get(record, "frames");
    json_t *frames = json_array();
    assay_status status = ASSAY_OK;
    for (size_t place = 0; status == ASSAY_OK && place < json_array_size(lines); place++)
        status = part_line(lines, place, frames, error);
    if (status == ASSAY_OK && json_object_set(record, "frames", frames) != 0)
        status = assay_fail_memory(error);
    json_decref(frames);
    return status;
}
