// The ledger: every object of a driver, and the findings about their lifetimes.
//
// Names come from one rising sequence per type, so a name that is below the latest and not in the
// ledger is known to be dead, and nothing has to be kept for it.
#include "record/state.h"

#include <inttypes.h>
#include <stdio.h>

/// A name as one context knows it.
typedef struct name_key {
    uint32_t scope, type, name;
} name_key;

const char *fakegl_object_type_name(fakegl_object_type type) {
    static const char *const names[FAKEGL_OBJECT_TYPES] = {
        "none",         "buffer", "texture", "sampler", "vertex array", "framebuffer",
        "renderbuffer", "shader", "program", "query",   "sync",         "transform feedback",
    };
    return (unsigned)type < FAKEGL_OBJECT_TYPES ? names[type] : NULL;
}

/// The type whose names this one draws from.
static fakegl_object_type sequence_of(fakegl_object_type type) {
    return type == FAKEGL_OBJECT_PROGRAM ? FAKEGL_OBJECT_SHADER : type;
}

static bool is_shared(fakegl_object_type type) {
    return type != FAKEGL_OBJECT_VERTEX_ARRAY && type != FAKEGL_OBJECT_FRAMEBUFFER &&
           type != FAKEGL_OBJECT_QUERY && type != FAKEGL_OBJECT_TRANSFORM_FEEDBACK;
}

uint32_t fakegl_ledger_scope(const fakegl_context *context, fakegl_object_type type) {
    const fakegl_context_record *record = fakegl_record_of(context);
    return is_shared(type) ? record->share_group : record->id;
}

static name_key key_of(const fakegl_object_record *record) {
    return (name_key){record->scope, sequence_of(record->type), record->name};
}

fakegl_object_record *fakegl_ledger_find(const fakegl_context *context, fakegl_object_type type,
                                         GLuint name) {
    const name_key key = {fakegl_ledger_scope(context, type), sequence_of(type), name};
    const uint64_t *found =
        assay_map_find(&fakegl_recorder_of(context)->ledger.by_name, &key, sizeof key);
    return found ? (fakegl_object_record *)(uintptr_t)*found : NULL;
}

/// Whether the object's storage counts: a loss takes it all.
static bool is_of_this_epoch(const fakegl_object_record *record) {
    return record->epoch == record->recorder->counters.context_losses;
}

static bool is_live(const fakegl_object_record *record) {
    return !record->deleted && is_of_this_epoch(record);
}

static void bury(const fakegl_object_record *record) {
    fakegl_ledger *ledger = &record->recorder->ledger;
    fakegl_tombstone *tombstone =
        &ledger->tombstones[ledger->tombstone_count++ % FAKEGL_TOMBSTONES];
    tombstone->type = record->type;
    tombstone->name = record->name;
    tombstone->call = record->recorder->counters.calls;
    tombstone->label[0] = '\0';
    if (record->label)
        strncat(tombstone->label, record->label, sizeof tombstone->label - 1);
}

/// Takes an object out of the live count. Returns whether it was in it.
static bool write_off(fakegl_object_record *record) {
    const bool was_live = is_live(record);
    record->deleted = true;
    if (was_live) {
        record->recorder->counters.live_objects--;
        record->recorder->ledger.census[record->type].live--;
        bury(record);
    }
    return was_live;
}

static void mark_deleted(fakegl_object_record *record) {
    record->recorder->counters.objects_deleted += write_off(record);
}

GLuint fakegl_ledger_new_name(fakegl_context *context, fakegl_object_type type) {
    GLuint *last = &fakegl_recorder_of(context)->ledger.census[sequence_of(type)].last_name;
    do
        ++*last;
    while (*last == 0 || fakegl_ledger_find(context, type, *last));
    return *last;
}

bool fakegl_ledger_add(fakegl_context *context, fakegl_object_record *record,
                       fakegl_object_type type, GLuint name) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    fakegl_ledger *ledger = &recorder->ledger;
    const fakegl_object_record entered = {
        .previous = ledger->newest,
        .recorder = recorder,
        .created = recorder->site,
        .type = type,
        .name = name,
        .scope = fakegl_ledger_scope(context, type),
        .epoch = fakegl_record_of(context)->epoch,
        .named = true,
        .revived = recorder->entry && recorder->entry->has_dead_name,
    };
    const name_key key = key_of(&entered);
    if (!assay_map_put(&ledger->by_name, &key, sizeof key, (uintptr_t)record))
        return false;
    *record = entered;
    *(ledger->newest ? &ledger->newest->next : &ledger->oldest) = record;
    ledger->newest = record;
    ledger->census[type].live += is_live(record);
    recorder->counters.live_objects += is_live(record);
    recorder->counters.objects_created++;
    return true;
}

void fakegl_ledger_drop_name(fakegl_object_record *record) {
    if (!record->recorder || !record->named)
        return;
    const name_key key = key_of(record);
    assay_map_remove(&record->recorder->ledger.by_name, &key, sizeof key);
    record->named = false;
    mark_deleted(record);

    // Deleting the bound framebuffer binds the default one.
    const fakegl_entry *entry = record->recorder->entry;
    if (entry && record->type == FAKEGL_OBJECT_FRAMEBUFFER &&
        fakegl_record_of(entry->context)->draw_framebuffer == record->name)
        fakegl_record_of(entry->context)->draw_framebuffer = 0;
}

void fakegl_ledger_remove(fakegl_object_record *record) {
    if (record->recorder) {
        fakegl_ledger *ledger = &record->recorder->ledger;
        fakegl_ledger_drop_name(record);
        fakegl_ledger_resize(record, 0);
        *(record->previous ? &record->previous->next : &ledger->oldest) = record->next;
        *(record->next ? &record->next->previous : &ledger->newest) = record->previous;
    }
    assay_free(record->label);
    record->label = NULL;
    record->recorder = NULL;
}

void fakegl_ledger_resize(fakegl_object_record *record, uint64_t bytes) {
    if (record->recorder && is_of_this_epoch(record)) {
        fakegl_counters *counters = &record->recorder->counters;
        counters->live_bytes += bytes - record->bytes;
        counters->peak_bytes = ASSAY_MAX(counters->peak_bytes, counters->live_bytes);
    }
    record->bytes = bytes;
}

/// Whether the name is alive in some other context, which makes it foreign and not dead.
static bool lives_elsewhere(const fakegl_ledger *ledger, fakegl_object_type type, GLuint name) {
    for (const fakegl_object_record *record = ledger->oldest; record; record = record->next)
        if (record->name == name && sequence_of(record->type) == sequence_of(type) &&
            is_live(record))
            return true;
    return false;
}

static const fakegl_tombstone *find_tombstone(const fakegl_ledger *ledger, fakegl_object_type type,
                                              GLuint name) {
    for (uint64_t age = 1; age <= ASSAY_MIN(ledger->tombstone_count, FAKEGL_TOMBSTONES); age++) {
        const fakegl_tombstone *tombstone =
            &ledger->tombstones[(ledger->tombstone_count - age) % FAKEGL_TOMBSTONES];
        if (tombstone->type == type && tombstone->name == name)
            return tombstone;
    }
    return NULL;
}

static void report_dead_name(fakegl_entry *entry, fakegl_finding_kind kind, fakegl_object_type type,
                             GLuint name) {
    fakegl_recorder *recorder = fakegl_recorder_of(entry->context);
    const fakegl_tombstone *tombstone = find_tombstone(&recorder->ledger, type, name);
    const fakegl_report report = {kind, recorder->site, type, name,
                                  tombstone ? tombstone->label : NULL};
    char when[FAKEGL_TOMBSTONE_LABEL_SIZE] = "";
    entry->has_dead_name = true;
    if (kind == FAKEGL_FINDING_STALE_AFTER_LOSS) {
        fakegl_findings_add(recorder, entry->context, &report,
                            "was made before the context was lost, and means nothing in this one");
        return;
    }
    if (tombstone)
        snprintf(when, sizeof when, " at call %" PRIu64, tombstone->call);
    fakegl_findings_add(recorder, entry->context, &report, "was %sdeleted%s",
                        kind == FAKEGL_FINDING_DOUBLE_DELETE ? "already " : "", when);
}

void fakegl_ledger_check_name(fakegl_entry *entry, fakegl_object_type type, GLuint name) {
    if (name == 0)
        return;
    const bool deletes = entry->function->flags & FAKEGL_FLAG_DELETES;
    fakegl_object_record *record = fakegl_ledger_find(entry->context, type, name);
    if (record) {
        if (record->failed_link)
            fakegl_follow_failed_link(entry, record);
        // A shader or a program keeps its name while it is in use, so only the call tells.
        if (deletes && record->type == type && sequence_of(type) == FAKEGL_OBJECT_SHADER) {
            if (record->deleted)
                report_dead_name(entry, FAKEGL_FINDING_DOUBLE_DELETE, type, name);
            mark_deleted(record);
        }
        return;
    }
    const fakegl_ledger *ledger = &fakegl_recorder_of(entry->context)->ledger;
    const fakegl_census *census = &ledger->census[sequence_of(type)];
    if (name > census->last_name || lives_elsewhere(ledger, type, name))
        return;
    report_dead_name(entry,
                     name <= census->last_lost_name ? FAKEGL_FINDING_STALE_AFTER_LOSS
                     : deletes                      ? FAKEGL_FINDING_DOUBLE_DELETE
                                                    : FAKEGL_FINDING_USE_AFTER_DELETE,
                     type, name);
}

void fakegl_ledger_check_call(fakegl_entry *entry) {
    const fakegl_function *function = entry->function;
    if (function->flags & FAKEGL_FLAG_TESTS_NAME)
        return;
    for (unsigned rest = function->name_arguments; rest; rest &= rest - 1) {
        const size_t position = (size_t)__builtin_ctz(rest);
        const fakegl_parameter *parameter = &function->parameters[position];
        const fakegl_argument argument = entry->arguments[position];
        if (parameter->shape == FAKEGL_SHAPE_VALUE) {
            fakegl_ledger_check_name(entry, parameter->object, (GLuint)argument.integer);
        } else if (argument.pointer) {
            const GLuint *names = argument.pointer;
            for (int64_t i = 0; i < entry->arguments[parameter->counter].integer; i++)
                fakegl_ledger_check_name(entry, parameter->object, names[i]);
        }
    }
}

void fakegl_ledger_lose_all(fakegl_recorder *recorder) {
    fakegl_ledger *ledger = &recorder->ledger;
    for (fakegl_object_record *record = ledger->oldest; record; record = record->next)
        if (!record->deleted && record->epoch + 1 == recorder->counters.context_losses)
            bury(record);
    for (fakegl_census *census = ledger->census; census < ledger->census + FAKEGL_OBJECT_TYPES;
         census++) {
        census->last_lost_name = census->last_name;
        census->live = 0;
        fakegl_growth_write_off(census);
    }
    recorder->counters.live_objects = recorder->counters.live_bytes = 0;
}

void fakegl_ledger_close_context(fakegl_context *context, bool is_last_of_group) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    for (fakegl_object_record *record = recorder->ledger.oldest; record; record = record->next) {
        const bool goes_too = record->scope == fakegl_ledger_scope(context, record->type) &&
                              (is_last_of_group || !is_shared(record->type));
        if (!goes_too || !write_off(record))
            continue;
        fakegl_growth_write_off(&recorder->ledger.census[record->type]);
        if (record->revived)
            continue;
        const fakegl_report report = {FAKEGL_FINDING_LEAK, record->created, record->type,
                                      record->name, record->label};
        if (record->bytes)
            fakegl_findings_add(recorder, NULL, &report, "was never deleted (%" PRIu64 " bytes)",
                                record->bytes);
        else
            fakegl_findings_add(recorder, NULL, &report, "was never deleted");
    }
}

const fakegl_object_record *fakegl_ledger_newest(const fakegl_recorder *recorder,
                                                 fakegl_object_type type) {
    const fakegl_object_record *newest = recorder->ledger.newest;
    while (newest->type != type || !is_live(newest))
        newest = newest->previous;
    return newest;
}

void fakegl_ledger_visit(const fakegl_recorder *recorder, fakegl_object_visitor visit, void *user) {
    for (const fakegl_object_record *record = recorder->ledger.oldest; record;
         record = record->next) {
        if (is_live(record))
            visit(user, &(fakegl_live_object){
                            .type = record->type,
                            .name = record->name,
                            .label = record->label ? record->label : "",
                            .bytes = record->bytes,
                            .epoch = record->epoch,
                            .call = record->created.call,
                            .frame = record->created.frame,
                            .function = fakegl_functions[record->created.function].name,
                        });
    }
}
