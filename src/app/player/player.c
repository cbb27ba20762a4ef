// Plays a timeline: applies each entry, runs the application's frame, and gathers what it did.
#include "assay/player.h"

#include "base/float_state.h"
#include "player/counters.h"
#include "player/expect.h"
#include "scene_file/record.h"

#include <math.h>
#include <pthread.h>
#include <time.h>

struct assay_player {
    assay_application *application;
    assay_scene_file *file;
    assay_driver driver;
    bool force_collect;

    assay_entry entry;
    size_t next_entry;
    uint32_t entry_frames_left;
    size_t documents_seen; ///< The file and its edits, at the latest frame.
    uint32_t next_frame;
    /// A time is counted from the last that was set, so that rounding never adds up.
    double anchor_time;
    uint32_t anchor_frame;

    assay_played_frame frame;
    assay_counter counters[ASSAY_MAX_COUNTERS];
    ASSAY_ARRAY(assay_played_program) programs;
    bool has_lost_program; ///< for want of memory
    assay_failures failures;
    assay_arena frame_arena;
    assay_image image;
    uint32_t image_frame; ///< one more than the frame that `image` shows; 0 before the first
    assay_text record;
    assay_player *next_shown;
};

/// The players that have given a picture. `assert_golden` gets only that, and finds its scene here.
static struct {
    pthread_mutex_t lock;
    assay_player *first;
} shown = {PTHREAD_MUTEX_INITIALIZER};

static void list_as_shown(assay_player *player, bool is_listed) {
    pthread_mutex_lock(&shown.lock);
    assay_player **link = &shown.first;
    while (*link && *link != player)
        link = &(*link)->next_shown;
    *link = is_listed ? player : player->next_shown;
    pthread_mutex_unlock(&shown.lock);
}

static assay_status advance(void *user, const assay_clock *clock) {
    const assay_player *player = user;
    return assay_scene_file_advance(player->file, clock);
}

static assay_status extract(void *user, assay_frame *frame) {
    const assay_player *player = user;
    return assay_scene_file_extract(player->file, frame, player->force_collect);
}

static assay_status load(assay_player *player, const assay_player_desc *desc,
                         assay_backend_options options) {
    const assay_application_desc application = {
        .device = {desc->driver.get_proc_address, desc->driver.display, .error = desc->error},
        .backend = options,
        .extensions = desc->extensions,
        .log = desc->log,
    };
    ASSAY_TRY(assay_application_create(&application, &player->application));
    const char *path = desc->path ? desc->path : "scene";
    return desc->text ? assay_scene_file_parse(player->application, path, desc->text, &player->file)
                      : assay_scene_file_load(player->application, path, &player->file);
}

static void unload(assay_player *player) {
    assay_scene_file_destroy(player->file);
    assay_application_destroy(player->application);
    player->file = NULL;
    player->application = NULL;
}

static assay_status start(assay_player *player, const assay_player_desc *desc) {
    if (!desc->path && !desc->text)
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT, "a player needs a path or a text");
    assay_backend_options options = desc->backend;
    ASSAY_TRY(load(player, desc, options));
    // A file is read by an application, so one that asks for another backend is read twice.
    if (!player->file->keys.options.row_patches && !options.no_row_patches) {
        options.no_row_patches = true;
        unload(player);
        ASSAY_TRY(load(player, desc, options));
    }
    const assay_system system = {
        .order = INT32_MIN / 2, .update = advance, .extract = extract, .user = player};
    return assay_application_add_system(player->application, &system, NULL);
}

assay_status assay_player_open(const assay_player_desc *desc, assay_player **player) {
    *player = NULL;
    assay_player *made = ASSAY_NEW(assay_player);
    if (!made)
        return assay_fail_memory(desc->error);
    made->driver = desc->driver;
    made->force_collect = desc->force_collect;
    made->anchor_time = desc->start_time;
    made->failures.arena = &made->frame_arena;
    const assay_status status = start(made, desc);
    if (status == ASSAY_OK)
        *player = made;
    else
        assay_player_close(made);
    return status;
}

void assay_player_close(assay_player *player) {
    if (!player)
        return;
    list_as_shown(player, false);
    unload(player);
    assay_image_destroy(&player->image);
    assay_text_free(&player->record);
    ASSAY_ARRAY_FREE(&player->failures.lines);
    ASSAY_ARRAY_FREE(&player->programs);
    assay_arena_free(&player->frame_arena);
    assay_free(player);
}

assay_scene_file *assay_player_file(const assay_player *player) {
    return player->file;
}

assay_application *assay_player_application(const assay_player *player) {
    return player->application;
}

bool assay_player_finished(const assay_player *player) {
    return player->next_frame >= player->file->info.frame_count;
}

static assay_status start_entry(assay_player *player) {
    const assay_value object = assay_value_item(player->file->timeline.entries, player->next_entry);
    player->next_entry += assay_value_exists(object);
    ASSAY_TRY(assay_timeline_read_entry(object, &player->entry));
    player->entry_frames_left = player->entry.cue.repeat;
    if (!isnan(player->entry.cue.time)) {
        player->anchor_time = player->entry.cue.time;
        player->anchor_frame = player->frame.index;
    }
    return ASSAY_OK;
}

/// By its timeline or by an edit, and not by time alone.
static bool has_scene_changed(assay_player *player, bool starts_entry) {
    const assay_changes *changes = &player->entry.changes;
    const size_t seen = player->documents_seen;
    player->documents_seen = player->file->documents.count;
    return starts_entry || seen != player->documents_seen || assay_value_exists(changes->move) ||
           assay_value_exists(changes->pan);
}

static assay_status draw(assay_player *player, bool starts_entry) {
    const assay_driver *driver = &player->driver;
    const assay_entry *entry = &player->entry;
    const bool withholds = entry->cue.skip && driver->withhold_surface;
    if (has_scene_changed(player, starts_entry) && driver->expect_growth)
        driver->expect_growth(driver->user);
    if (withholds)
        driver->withhold_surface(driver->user, true);
    if (starts_entry && entry->loses_context && driver->lose_context)
        driver->lose_context(driver->user, withholds ? 0 : entry->loses_at_call);
    const assay_status status =
        assay_application_run_frame(player->application, player->frame.time);
    if (withholds)
        driver->withhold_surface(driver->user, false);
    // A frame with fewer calls must not leave the loss to the reading of its picture.
    if (starts_entry && entry->loses_at_call && driver->lose_context)
        driver->lose_context(driver->user, ASSAY_LOSE_NEVER);

    const assay_error *error = player->file->error;
    const char *path = player->file->documents.items[0]->path;
    if (status == ASSAY_OK || !strncmp(error->message, path, strlen(path)))
        return status;
    return assay_fail_within(player->file->error, status, "%s: frame %u", path,
                             player->frame.index);
}

static assay_status play(assay_player *player) {
    assay_scene_file *file = player->file;
    assay_played_frame *frame = &player->frame;
    const bool starts_entry = !player->entry_frames_left;
    if (starts_entry)
        ASSAY_TRY(start_entry(player));
    player->entry_frames_left--;
    frame->time =
        player->anchor_time + (frame->index - player->anchor_frame) / file->info.frame_rate;
    frame->checked = frame->index == file->timeline.default_checked ||
                     (player->entry.cue.check && !player->entry_frames_left);
    file->clock = (assay_clock){frame->index, frame->time, frame->time - file->clock.time};
    if (starts_entry)
        ASSAY_TRY(assay_file_change(file, &player->entry.changes));
    ASSAY_TRY(assay_file_animate(file, &player->entry.changes));
    return draw(player, starts_entry);
}

static assay_driver_counters count_driver(const assay_driver *driver) {
    return driver->count ? driver->count(driver->user) : (assay_driver_counters){0};
}

static void gather_counters(assay_player *player, const assay_driver_counters *before) {
    assay_counter_sources sources = {
        .backend = *assay_backend_last_frame(assay_application_backend(player->application)),
        .driver = count_driver(&player->driver),
    };
    if (player->file->views.extracted)
        sources.scene = *assay_scene_frame_counters(player->file->scene);
    assay_counters_subtract(&sources.driver, before);
    player->frame.skipped = sources.backend.skipped;
    player->frame.counters = player->counters;
    player->frame.counter_count =
        assay_counters_gather(&sources, player->driver.count != NULL, player->counters);
}

static assay_status gather_roots(assay_player *player) {
    const assay_scene_file *file = player->file;
    assay_arena *arena = &player->frame_arena;
    const uint32_t count = file->views.extracted ? assay_scene_report_count(file->scene) : 0;
    assay_played_root *roots = ASSAY_ARENA_NEW(arena, assay_played_root, count + 1);
    if (!roots)
        return assay_fail_memory(file->error);
    for (uint32_t i = 0; i < count; i++) {
        const assay_tier_report *report = assay_scene_report(file->scene, i);
        char reason[ASSAY_ERROR_CAPACITY];
        assay_tier_report_reason(report, reason, sizeof reason);
        roots[i] = (assay_played_root){assay_arena_string(arena, report->name),
                                       report->tier,
                                       report->cause,
                                       assay_arena_string(arena, reason),
                                       report->replayed_entries,
                                       report->work};
        if (!roots[i].id || !roots[i].reason)
            return assay_fail_memory(file->error);
    }
    player->frame.roots = roots;
    player->frame.root_count = count;
    return ASSAY_OK;
}

static void add_program(void *list, const char *name, uint64_t work) {
    assay_player *player = list;
    const assay_played_program program = {assay_arena_string(&player->frame_arena, name), work};
    player->has_lost_program |= !program.name || !ASSAY_PUSH(&player->programs, program);
}

/// Lists the programs that have drawn since the last call.
static assay_status gather_programs(assay_player *player) {
    player->programs.count = 0;
    player->has_lost_program = false;
    if (player->driver.take_programs)
        player->driver.take_programs(player->driver.user, add_program, player);
    return player->has_lost_program ? assay_fail_memory(player->file->error) : ASSAY_OK;
}

static assay_status hold_expectations(assay_player *player) {
    const assay_cue *cue = &player->entry.cue;
    assay_failures *failures = &player->failures;
    ASSAY_TRY(assay_expect_hold(cue->expect_each, player, &player->frame, failures));
    if (!player->entry_frames_left)
        ASSAY_TRY(assay_expect_hold(cue->expect, player, &player->frame, failures));
    player->frame.failures = failures->lines.items;
    player->frame.failure_count = (uint32_t)failures->lines.count;
    return ASSAY_OK;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

assay_status assay_player_step(assay_player *player, const assay_played_frame **frame) {
    if (frame)
        *frame = &player->frame;
    assay_arena_reset(&player->frame_arena);
    player->failures.lines.count = 0;
    player->frame = (assay_played_frame){player->next_frame++, .skipped = ASSAY_SKIP_FAILED};

    ASSAY_TRY(gather_programs(player)); // what drew between frames, as picking does, is left out
    const assay_driver_counters before = count_driver(&player->driver);
    const double start_time = milliseconds();
    const assay_float_state caller = assay_float_state_enter();
    const assay_status status = play(player);
    assay_float_state_leave(caller);
    player->frame.engine_ms = milliseconds() - start_time;
    ASSAY_TRY(status);

    gather_counters(player, &before);
    ASSAY_TRY(gather_roots(player));
    ASSAY_TRY(gather_programs(player));
    player->frame.programs = player->programs.items;
    player->frame.program_count = (uint32_t)player->programs.count;
    return player->force_collect ? ASSAY_OK : hold_expectations(player);
}

static assay_status require_picture(const assay_player *player) {
    const assay_scene_file *file = player->file;
    const char *path = file->documents.items[0]->path;
    if (!player->next_frame)
        return assay_fail(file->error, ASSAY_ERROR_STATE, "%s: no frame has been drawn yet", path);
    if (player->frame.skipped)
        return assay_fail(file->error, ASSAY_ERROR_STATE,
                          "%s: frame %u was skipped, so it has no picture", path,
                          player->frame.index);
    return ASSAY_OK;
}

assay_status assay_player_pixels(assay_player *player, const assay_image **image) {
    const assay_scene_file *file = player->file;
    assay_image *own = &player->image;
    ASSAY_TRY(require_picture(player));
    if (own->width != file->info.width || own->height != file->info.height) {
        assay_image_destroy(own);
        ASSAY_TRY(assay_image_create(file->info.width, file->info.height, own, file->error));
    }
    *image = own;
    player->image_frame = player->next_frame;
    list_as_shown(player, true);
    return assay_device_read_pixels(assay_resources_device(file->resources), ASSAY_ALPHA_STRAIGHT,
                                    own->pixels,
                                    (size_t)own->width * own->height * sizeof(assay_color));
}

assay_status assay_player_draw_record(assay_player *player, const char **record) {
    *record = NULL;
    ASSAY_TRY(require_picture(player));
    assay_text_free(&player->record);
    const assay_float_state caller = assay_float_state_enter();
    const assay_status status = assay_file_write_record(player->file, &player->record);
    assay_float_state_leave(caller);
    *record = status == ASSAY_OK ? player->record.data : NULL;
    return status;
}

const char *assay_picture_draw_record(const assay_image *image) {
    pthread_mutex_lock(&shown.lock);
    assay_player *player = shown.first;
    while (player && &player->image != image)
        player = player->next_shown;
    pthread_mutex_unlock(&shown.lock);
    const char *record = NULL;
    if (player && player->image_frame == player->next_frame)
        assay_player_draw_record(player, &record);
    return record;
}

/// NULL without memory.
static const char *spell_path(assay_arena *arena, const assay_scene *scene, assay_node node) {
    const char *path = "";
    while (path && !assay_node_name(scene, node) && assay_node_parent(scene, node).id) {
        const assay_node parent = assay_node_parent(scene, node);
        uint32_t position = 0;
        for (assay_node sibling = assay_node_first_child(scene, parent); sibling.id != node.id;
             sibling = assay_node_next_sibling(scene, sibling))
            position++;
        path = assay_arena_format(arena, "/%u%s", position, path);
        node = parent;
    }
    const char *name = assay_node_name(scene, node);
    return path ? assay_arena_format(arena, "%s%s", name ? name : "", path) : NULL;
}

assay_status assay_player_pick(assay_player *player, uint32_t x, uint32_t y, const char **id) {
    const assay_scene_file *file = player->file;
    assay_node node = {0};
    *id = NULL;
    ASSAY_TRY(require_picture(player));
    if (x < file->info.width && y < file->info.height)
        ASSAY_TRY(assay_file_pick(file, (int32_t)x, (int32_t)y, &node));
    if (!node.id)
        return ASSAY_OK;
    *id = spell_path(&player->frame_arena, file->scene, node);
    return *id ? ASSAY_OK : assay_fail_memory(file->error);
}

const assay_played_root *assay_played_root_named(const assay_played_frame *frame, const char *id) {
    for (uint32_t i = 0; i < frame->root_count; i++) {
        if (!strcmp(frame->roots[i].id, id))
            return &frame->roots[i];
    }
    return NULL;
}
