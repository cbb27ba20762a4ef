// Causes in the results: those of one case, and those that the cases of a suite have in common.
#include "state.h"

#include <stdlib.h>

enum {
    /// A case lists no more than this many, and its details no more than the first few of an image.
    MOST_LISTED = 32,
    MOST_SPOKEN = 6,
    MOST_SPOKEN_GROUPS = 5,
};

static bool set_text(json_t *object, const char *key, const char *text) {
    return !text || json_object_set_new(object, key, assay_json_text(text)) == 0;
}

static json_t *describe(const golden_cause *cause, const char *title) {
    const golden_region box = cause->box;
    json_t *object = json_object();
    const bool is_whole =
        set_text(object, "change", cause->change) && set_text(object, "node", cause->node) &&
        set_text(object, "draw", cause->draw) && set_text(object, "property", cause->property) &&
        set_text(object, "was", cause->was) && set_text(object, "is", cause->is) &&
        set_text(object, "group", cause->group ? cause->group : cause->change) &&
        set_text(object, "image", title) &&
        (!box.width ||
         !json_object_set_new(object, "box",
                              json_pack("[IIII]", (json_int_t)box.x, (json_int_t)box.y,
                                        (json_int_t)box.width, (json_int_t)box.height)));
    if (is_whole)
        return object;
    json_decref(object);
    return NULL;
}

static bool has_same(const json_t *a, const json_t *b, const char *key) {
    return strcmp(golden_member(a, key), golden_member(b, key)) == 0;
}

/// One mistake shows in every frame, often with other values in each.
static const json_t *find_in_earlier_image(const json_t *causes, const json_t *cause) {
    for (size_t at = 0; at < json_array_size(causes); at++) {
        const json_t *known = json_array_get(causes, at);
        if (!has_same(known, cause, "image") && has_same(known, cause, "group") &&
            has_same(known, cause, "property"))
            return known;
    }
    return NULL;
}

void golden_case_cause(golden_case *test, const golden_cause *cause) {
    if (!test)
        return;
    json_t *described = describe(cause, test->title);
    const json_t *causes = json_object_get(test->result, "causes");
    const json_t *known = described ? find_in_earlier_image(causes, described) : NULL;
    if (known && test->cause_count == 0)
        golden_case_report(test, GOLDEN_PASSED, "  cause: as in %s", golden_member(known, "image"));
    else if (!known && test->cause_count < MOST_SPOKEN)
        golden_case_report(test, GOLDEN_PASSED, "  cause: %s", cause->change);
    else if (test->cause_count == MOST_SPOKEN && !known)
        golden_case_report(test, GOLDEN_PASSED, "  further causes are in the report");
    test->cause_count++;
    if (known || json_array_size(causes) >= MOST_LISTED)
        json_decref(described);
    else
        golden_case_append(test, "causes", described);
}

bool golden_case_has_causes(const golden_case *test) {
    return test && test->cause_count > 0;
}

/// Adds a case to the list of each of its causes, in an object of such lists.
static bool enlist(json_t *lists, const json_t *result) {
    const json_t *causes = json_object_get(result, "causes");
    json_t *name = json_object_get(result, "name");
    for (size_t at = 0; name && at < json_array_size(causes); at++) {
        const char *group = golden_member(json_array_get(causes, at), "group");
        if (!json_object_get(lists, group) && json_object_set_new(lists, group, json_array()) != 0)
            return false;
        json_t *list = json_object_get(lists, group);
        if (json_array_get(list, json_array_size(list) - 1) != name &&
            json_array_append(list, name) != 0)
            return false;
    }
    return true;
}

typedef struct group {
    const char *cause;
    json_t *cases;
    size_t order;
} group;

static int by_size(const void *a, const void *b) {
    const group *one = a, *other = b;
    const size_t sizes[] = {json_array_size(one->cases), json_array_size(other->cases)};
    return sizes[0] != sizes[1] ? (sizes[0] < sizes[1]) - (sizes[0] > sizes[1])
                                : (one->order > other->order) - (one->order < other->order);
}

static json_t *describe_group(group it, size_t changed) {
    const size_t count = json_array_size(it.cases);
    json_t *summary = count < changed
                          ? json_sprintf("%zu of %zu cases changed by %s", count, changed, it.cause)
                      : count > 1 ? json_sprintf("%zu cases changed, all by %s", count, it.cause)
                                  : json_sprintf("1 case changed, by %s", it.cause);
    return json_pack("{ss so sO}", "group", it.cause, "summary", summary, "cases", it.cases);
}

static json_t *list_groups(json_t *lists, size_t changed) {
    group *groups = assay_allocate(json_object_size(lists), sizeof *groups);
    json_t *listed = groups ? json_array() : NULL;
    size_t count = 0;
    for (void *at = json_object_iter(lists); listed && at;
         at = json_object_iter_next(lists, at), count++)
        groups[count] = (group){json_object_iter_key(at), json_object_iter_value(at), count};
    if (count > 1)
        qsort(groups, count, sizeof *groups, by_size);
    for (size_t at = 0; listed && at < count; at++) {
        if (json_array_append_new(listed, describe_group(groups[at], changed)) != 0) {
            json_decref(listed);
            listed = NULL;
        }
    }
    assay_free(groups);
    return listed;
}

bool golden_group_causes(json_t *results, assay_text *summary) {
    const json_t *cases = json_object_get(results, "cases");
    json_t *lists = json_object();
    size_t changed = 0;
    bool is_whole = lists != NULL;
    for (size_t at = 0; is_whole && at < json_array_size(cases); at++) {
        const json_t *result = json_array_get(cases, at);
        changed += golden_result_outcome(result) >= GOLDEN_FAILED &&
                   (json_object_get(result, "images") || json_object_get(result, "causes"));
        is_whole = enlist(lists, result);
    }
    if (is_whole && json_object_size(lists) > 0)
        is_whole = json_object_set_new(results, "causes", list_groups(lists, changed)) == 0;
    json_decref(lists);

    const json_t *groups = json_object_get(results, "causes");
    for (size_t at = 0; at < ASSAY_MIN(json_array_size(groups), MOST_SPOKEN_GROUPS); at++) {
        const json_t *shared = json_array_get(groups, at);
        if (json_array_size(json_object_get(shared, "cases")) > 1)
            assay_text_format(summary, "%s\n", golden_member(shared, "summary"));
    }
    return is_whole && !summary->failed;
}
