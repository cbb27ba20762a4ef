// Gathers a frame's work into its JSON object, and prints that as a table.
#include "breakdown.h"

#include <stdio.h>

enum {
    /// Of each kind. The rest are summed; --json has them all.
    MOST_ROWS = 10
};

static const char work_suffix[] = "_work";

void cli_breakdown_add(void *breakdown, const fakegl_work_item *item) {
    cli_breakdown *self = breakdown;
    json_t *draw =
        json_pack("{sI ss so so sI}", "call", (json_int_t)item->call, "function", item->function,
                  "pass", assay_json_text(item->groups), "program", assay_json_text(item->program),
                  "gpu_work", (json_int_t)item->counters.gpu_work);
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (fakegl_counter_is_work_part(i))
            self->has_failed |=
                json_object_set_new(
                    draw, fakegl_counter_name(i),
                    json_integer((json_int_t)fakegl_counter_value(&item->counters, i))) != 0;
    if (!self->draws)
        self->draws = json_array();
    self->has_failed |= json_array_append_new(self->draws, draw) != 0;
}

static json_int_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

/// Sums the draws by one of their members; those that leave it empty go by `unnamed`, or with NULL
/// by their function. NULL without memory.
static json_t *sum_by(const json_t *draws, const char *member, const char *unnamed) {
    json_t *sums = json_object();
    for (size_t at = 0; at < json_array_size(draws); at++) {
        const json_t *draw = json_array_get(draws, at);
        const char *name = text_in(draw, member);
        name = *name ? name : unnamed ? unnamed : text_in(draw, "function");
        const json_int_t sum = number_in(sums, name) + number_in(draw, "gpu_work");
        if (json_object_set_new(sums, name, json_integer(sum)) != 0) {
            json_decref(sums);
            return NULL;
        }
    }
    return sums;
}

bool cli_breakdown_take(cli_breakdown *breakdown, json_t *frame) {
    json_t *draws = breakdown->draws ? breakdown->draws : json_array();
    const bool is_whole =
        !breakdown->has_failed &&
        json_object_set_new(frame, "gpu_work_by_pass", sum_by(draws, "pass", "(no group)")) == 0 &&
        json_object_set_new(frame, "gpu_work_by_program", sum_by(draws, "program", NULL)) == 0 &&
        json_object_set(frame, "draws", draws) == 0;
    json_decref(draws);
    *breakdown = (cli_breakdown){0};
    return is_whole;
}

typedef struct row {
    json_int_t work;
    const char *name;
    const json_t *draw; ///< in place of a name
} row;

/// The largest rows of one kind, and the sum of the others.
typedef struct ranking {
    row rows[MOST_ROWS + 1];
    size_t count, others;
    json_int_t work_of_others;
} ranking;

static void rank(ranking *list, row added) {
    if (added.work == 0)
        return;
    size_t place = list->count;
    for (; place > 0 && list->rows[place - 1].work < added.work; place--)
        list->rows[place] = list->rows[place - 1];
    list->rows[place] = added;
    if (list->count < MOST_ROWS) {
        list->count++;
    } else {
        list->others++;
        list->work_of_others += list->rows[MOST_ROWS].work;
    }
}

static void print_figure(const char *kind, json_int_t work, json_int_t total) {
    printf("         %-8s%14lld %3.0f%%  ", kind, work, 100.0 * (double)work / (double)total);
}

static void print_ranking(const char *kind, const ranking *list, json_int_t total) {
    for (const row *each = list->rows; each < list->rows + list->count; each++) {
        print_figure(kind, each->work, total);
        if (each->draw) {
            const char *program = text_in(each->draw, "program"),
                       *pass = text_in(each->draw, "pass");
            printf("call %lld, %s%s%s%s%s\n", number_in(each->draw, "call"),
                   text_in(each->draw, "function"), *program ? " with " : "", program,
                   *pass ? " in " : "", pass);
        } else {
            puts(each->name);
        }
    }
    if (list->others > 0) {
        print_figure(kind, list->work_of_others, total);
        printf("%zu more\n", list->others);
    }
}

static void print_shares(const char *kind, json_t *shares, json_int_t total) {
    ranking list = {0};
    for (void *at = json_object_iter(shares); at; at = json_object_iter_next(shares, at))
        rank(&list,
             (row){json_integer_value(json_object_iter_value(at)), json_object_iter_key(at)});
    print_ranking(kind, &list, total);
}

/// A total's parts follow it among the frame's members, up to the next total.
static json_int_t print_parts(json_t *frame, const char *counter) {
    const json_int_t total = number_in(frame, counter);
    if (total == 0)
        return 0;
    printf("       %-10s%14lld\n", counter, total);
    ranking list = {0};
    for (void *at = json_object_iter_next(frame, json_object_iter_at(frame, counter)); at;
         at = json_object_iter_next(frame, at)) {
        const char *name = json_object_iter_key(at);
        if (!assay_has_suffix(name, work_suffix) || strcmp(name, "gpu_work") == 0)
            break;
        rank(&list, (row){json_integer_value(json_object_iter_value(at)), name});
    }
    print_ranking("part", &list, total);
    return total;
}

void cli_breakdown_print(json_t *frame) {
    const json_int_t engine = print_parts(frame, "engine_work");
    print_shares("root", json_object_get(frame, "engine_work_by_root"), engine);
    const json_int_t gpu = print_parts(frame, "gpu_work");
    print_shares("pass", json_object_get(frame, "gpu_work_by_pass"), gpu);
    print_shares("program", json_object_get(frame, "gpu_work_by_program"), gpu);
    const json_t *draws = json_object_get(frame, "draws");
    ranking list = {0};
    for (size_t at = 0; at < json_array_size(draws); at++) {
        const json_t *draw = json_array_get(draws, at);
        rank(&list, (row){number_in(draw, "gpu_work"), .draw = draw});
    }
    print_ranking("draw", &list, gpu);
}

void cli_print_json_line(const json_t *line) {
    json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
    putchar('\n');
}
