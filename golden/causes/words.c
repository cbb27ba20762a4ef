// Changes in words.
#include "causes/changes.h"

static const char *require(golden_comparison *it, const char *string) {
    it->failed |= !string;
    return string ? string : "";
}

/// A formatted string that lasts as long as the comparison.
#define SAY(it, ...) require(it, assay_arena_format(&(it)->strings, __VA_ARGS__))

static bool is(const char *key, const char *word) {
    return strcmp(key, word) == 0;
}

/// What follows `prefix` in a key, or NULL.
static const char *after(const char *key, const char *prefix) {
    return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : NULL;
}

static const char *or_none(const char *value) {
    return value ? value : "none";
}

static const char *from_to(golden_comparison *it, const golden_change *change) {
    return SAY(it, "from %s to %s", or_none(change->was), or_none(change->is));
}

static const char *plain_change(golden_comparison *it, const golden_change *change) {
    return SAY(it, "%s changed %s", change->key, from_to(it, change));
}

static const char *more(golden_comparison *it, const golden_change *change) {
    return change->has_more ? "many more" : SAY(it, "%u more", change->count - 1);
}

static const char *blur(golden_comparison *it, const golden_change *change, const char *noun,
                        const char *first) {
    const char *run = SAY(it, "%u %s from %s on", change->count, noun, first);
    const char *what = *change->key ? SAY(it, "%s changed among %s", change->key, run)
                       : change->count == change->old_count
                           ? SAY(it, "the order or the names of %s changed", run)
                           : SAY(it, "%u %s from %s on have become %u", change->old_count, noun,
                                 first, change->count);
    return SAY(it, "%s; the golden had no room to record each", what);
}

// Scenes

static const golden_item *parent_of(const golden_draw_record *record, const golden_item *node) {
    return node->parent == GOLDEN_NO_ITEM ? NULL : &record->of[node->kind].items[node->parent];
}

/// Its id, or its path from the nearest ancestor that has one: "boat/2".
static const char *id_of(golden_comparison *it, const golden_draw_record *record,
                         const golden_item *node) {
    const char *path = "";
    for (; node && !*node->name; node = parent_of(record, node))
        path = SAY(it, "/%u%s", node->place, path);
    return SAY(it, "%s%s", node ? node->name : "", path);
}

static const char *name_node(golden_comparison *it, const golden_draw_record *record,
                             const golden_item *node) {
    if (node->kind == GOLDEN_KIND_VIEW)
        return !*node->name             ? SAY(it, "view %u", node->place + 1)
               : is(node->name, "main") ? "the view"
                                        : SAY(it, "the view \"%s\"", node->name);
    return *node->name ? SAY(it, "\"%s\"", node->name)
                       : SAY(it, "the %s \"%s\"", node->type, id_of(it, record, node));
}

/// " to "menu"", or "" for an item that has no parent.
static const char *with_parent(golden_comparison *it, const char *word,
                               const golden_draw_record *record, const golden_item *node) {
    const golden_item *parent = parent_of(record, node);
    return parent ? SAY(it, " %s %s", word, name_node(it, record, parent)) : "";
}

static const char *node_value(golden_comparison *it, const golden_change *change) {
    const char *key = change->key;
    if (is(key, "position") || is(key, "center"))
        return SAY(it, " moved %s", from_to(it, change));
    if (is(key, "tint"))
        return SAY(it, " was tinted %s", from_to(it, change));
    if (is(key, "visible"))
        return SAY(it, " was %s: %s", is(or_none(change->is), "false") ? "hidden" : "shown",
                   plain_change(it, change));
    if (after(key, "perspective.eye") || after(key, "perspective.target"))
        return SAY(it, " moved: %s", plain_change(it, change));
    return SAY(it, "%s: %s", is(key, "z") ? " was reordered" : "", plain_change(it, change));
}

/// What follows the name of a node or a view. Sets `property`, and any values.
static const char *node_predicate(golden_comparison *it, const golden_change *change,
                                  golden_cause *cause) {
    const golden_item *old = change->old, *fresh = change->fresh;
    const bool is_reparented = change->verb == GOLDEN_REPARENTED;
    if (change->verb == GOLDEN_ADDED || (is_reparented && !parent_of(it->old, old))) {
        cause->property = "added";
        return SAY(it, " was added%s", with_parent(it, "to", it->fresh, fresh));
    }
    if (change->verb == GOLDEN_REMOVED || (is_reparented && !parent_of(it->fresh, fresh))) {
        cause->property = "removed";
        return SAY(it, " was removed%s", with_parent(it, "from", it->old, old));
    }
    if (is_reparented) {
        cause->property = "parent";
        cause->was = id_of(it, it->old, parent_of(it->old, old));
        cause->is = id_of(it, it->fresh, parent_of(it->fresh, fresh));
        return SAY(it, " changed its parent from \"%s\" to \"%s\"", cause->was, cause->is);
    }
    if (change->verb == GOLDEN_REORDERED) {
        cause->property = "order";
        cause->was = SAY(it, "%u", old->place);
        cause->is = SAY(it, "%u", fresh->place);
        return SAY(it, " was reordered from place %s to %s, and is now painted %s %s", cause->was,
                   cause->is, change->other < fresh ? "after" : "before",
                   name_node(it, it->fresh, change->other));
    }
    return node_value(it, change);
}

static void word_node(golden_comparison *it, const golden_change *change, golden_cause *cause) {
    const golden_draw_record *record = change->fresh ? it->fresh : it->old;
    const golden_item *node = golden_changed_item(change);
    const char *name = name_node(it, record, node), *group = name, *others = "";
    cause->node =
        node->kind == GOLDEN_KIND_VIEW ? golden_item_note(node, "shows") : id_of(it, record, node);
    if (change->verb == GOLDEN_BLURRED) {
        const golden_item *parent = parent_of(record, node);
        cause->node = id_of(it, record, parent ? parent : node);
        cause->change = blur(it, change, "nodes", name);
        return;
    }
    const size_t grid = golden_grid_id_length(node->name);
    if (change->count > 1 && node->name[grid]) {
        cause->node = SAY(it, "%.*s", (int)grid, node->name);
        group = SAY(it, "\"%s\"", cause->node);
        others = SAY(it, ", like %s of the grid %s", more(it, change), group);
    } else if (change->count > 1) {
        others = SAY(it, ", like %s beside it", more(it, change));
    }
    cause->change = SAY(it, "%s%s%s", name, node_predicate(it, change, cause), others);
    cause->group = SAY(it, "%s (%s)", group, cause->property);
}

static void word_resource(golden_comparison *it, const golden_change *change, golden_cause *cause) {
    const golden_item *item = change->fresh;
    const golden_item *scene = it->fresh->of[GOLDEN_KIND_SCENE].items;
    const char *shown =
        change->other ? SAY(it, "; it shows in %s", name_node(it, it->fresh, change->other)) : "";
    cause->node =
        change->other ? id_of(it, it->fresh, change->other) : golden_item_note(scene, "shows");
    if (item->kind == GOLDEN_KIND_FILE) {
        const char *slash = strrchr(item->name, '/'), *noun = golden_item_note(item, "is");
        cause->group = SAY(it, "%s %s", noun, slash ? slash + 1 : item->name);
        cause->change =
            SAY(it, "%s %s: its %s%s", noun, item->name, plain_change(it, change), shown);
    } else if (item->kind == GOLDEN_KIND_SCENE) {
        cause->group = SAY(it, "the scene's %s", change->key);
        cause->change = SAY(it, "the scene's %s", plain_change(it, change));
    } else {
        cause->group = SAY(it, "%s \"%s\"", golden_kind_names[item->kind], item->name);
        cause->change = SAY(it, "%s: %s%s", cause->group, plain_change(it, change), shown);
    }
}

// Draws

/// Draws count from 1 in their frame, with clears and copies.
static uint32_t number_of(const golden_draw_record *record, const golden_item *draw) {
    uint32_t number = 1;
    for (const golden_item *at = record->of[GOLDEN_KIND_DRAW].items; at < draw; at++)
        number += !golden_item_is_earlier(at);
    return number;
}

static const char *name_draw(golden_comparison *it, const golden_draw_record *record,
                             const golden_item *draw) {
    const char *into = golden_item_note(draw, "into"), *from = golden_item_note(draw, "from");
    const char *number = golden_item_is_earlier(draw) ? "a draw of an earlier frame"
                                                      : SAY(it, "draw %u", number_of(record, draw));
    return SAY(it, "%s [%s%s%s%s%s]", number, draw->name, *into ? " into " : "", into,
               *from ? ", from " : "", from);
}

/// Where a shader's source first differs, if both records have its lines.
static const char *first_changed_line(golden_comparison *it, const golden_change *change) {
    const char *was = golden_item_note(golden_item_named(it->old, GOLDEN_KIND_LINES, change->was),
                                       "hashes"),
               *now = golden_item_note(golden_item_named(it->fresh, GOLDEN_KIND_LINES, change->is),
                                       "hashes");
    size_t same = 0;
    while (was[same] && was[same] == now[same])
        same++;
    if (!*was || !*now || was[same] == now[same])
        return from_to(it, change);
    const size_t line = same / ASSAY_RECORD_LINE_HASH_SIZE;
    const golden_item *source = golden_item_named(it->fresh, GOLDEN_KIND_SOURCE, change->is);
    return source && line < source->field_count
               ? SAY(it, "at line %zu, which now reads `%s`,", line + 1, source->fields[line].value)
               : SAY(it, "at line %zu", line + 1);
}

static const char *texture_value(golden_comparison *it, const golden_change *change,
                                 const char *sampler, golden_cause *cause) {
    const char *key = SAY(it, "label %s", sampler);
    const char *was = golden_item_note(change->old, key),
               *now = golden_item_note(change->fresh, key);
    if (*was && *now && !is(was, now))
        return SAY(it, "the texture of %s changed from \"%s\" to \"%s\"", sampler, was, now);
    cause->group = *now ? SAY(it, "texture %s", now) : SAY(it, "the texture of %s", sampler);
    return SAY(it, "the contents of %s changed %s",
               *now ? SAY(it, "texture \"%s\" (%s)", now, sampler) : cause->group,
               from_to(it, change));
}

static const char *draw_value(golden_comparison *it, const golden_change *change,
                              golden_cause *cause) {
    const char *key = change->key, *subject;
    cause->group = key;
    if (assay_has_suffix(key, " shader") && change->was && change->is) {
        cause->group = SAY(it, "the %s %s", key, change->is);
        return SAY(it, "the source of the %s changed %s", key, first_changed_line(it, change));
    }
    if ((subject = after(key, "texture ")))
        return texture_value(it, change, subject, cause);
    if (after(key, "attribute "))
        return SAY(it, "the vertex data of %s", plain_change(it, change));
    if (is(key, "history"))
        return "what frames before the last left in its textures or its target changed";
    return plain_change(it, change);
}

static void word_draw(golden_comparison *it, const golden_change *change, golden_cause *cause) {
    const golden_item *draw = golden_changed_item(change);
    const char *others = change->count > 1 ? SAY(it, ", like %s", more(it, change)) : "";
    cause->draw = name_draw(it, change->fresh ? it->fresh : it->old, draw);
    if (change->verb == GOLDEN_BLURRED) {
        cause->change = blur(it, change, "draws", cause->draw);
    } else if (change->verb == GOLDEN_CHANGED_VALUE) {
        cause->change = SAY(it, "%s in %s%s", draw_value(it, change, cause), cause->draw,
                            change->count > 1 ? SAY(it, ", and in %s", more(it, change)) : "");
    } else if (change->verb == GOLDEN_REORDERED) {
        cause->property = "order";
        cause->was = SAY(it, "%u", number_of(it->old, change->old));
        cause->is = SAY(it, "%u", number_of(it->fresh, draw));
        cause->change =
            SAY(it, "%s was moved from place %s to %s, and now comes %s %s%s", cause->draw,
                cause->was, cause->is, change->other < draw ? "after" : "before",
                name_draw(it, it->fresh, change->other), others);
    } else {
        cause->property = change->verb == GOLDEN_ADDED ? "added" : "dropped";
        cause->change = SAY(it, "%s was %s%s", cause->draw, cause->property, others);
    }
    if (!cause->group && change->verb != GOLDEN_BLURRED)
        cause->group = SAY(it, "%s (%s)", draw->name, cause->property);
}

golden_cause golden_word_change(golden_comparison *it, const golden_change *change) {
    const golden_item *item = golden_changed_item(change);
    const assay_record_box box = assay_record_box_intersection(
        change->box, (assay_record_box){0, 0, it->map->width, it->map->height});
    golden_cause cause = {.property = change->key, .was = change->was, .is = change->is};
    if (!assay_record_box_is_empty(box))
        cause.box = (golden_region){(uint32_t)box.x0, (uint32_t)box.y0, (uint32_t)(box.x1 - box.x0),
                                    (uint32_t)(box.y1 - box.y0)};
    if (item->kind == GOLDEN_KIND_DRAW)
        word_draw(it, change, &cause);
    else if (item->kind == GOLDEN_KIND_NODE || item->kind == GOLDEN_KIND_VIEW)
        word_node(it, change, &cause);
    else
        word_resource(it, change, &cause);
    if (change->score == 0 && change->weight != GOLDEN_CERTAIN)
        cause.change = SAY(it, "%s (though not where the pixels differ)", cause.change);
    return cause;
}
