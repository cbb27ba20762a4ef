// Reads `--keep`.
#include "run_kept.h"

#include "review.h"

static bool read_range(const char *item, cli_frame_range *range) {
    uint32_t numbers[2];
    if (cli_read_numbers(item, '-', numbers, 1))
        numbers[1] = numbers[0];
    else if (!cli_read_numbers(item, '-', numbers, 2))
        return false;
    *range = (cli_frame_range){numbers[0], numbers[1]};
    return range->first <= range->last;
}

static assay_status read_item(const char *item, cli_kept *kept, assay_error *error) {
    cli_frame_range range;
    if (strcmp(item, "all") == 0) {
        kept->all = true;
    } else if (strcmp(item, "last") == 0) {
        kept->last = true;
    } else if (read_range(item, &range)) {
        kept->frames_needed = ASSAY_MAX(kept->frames_needed, (uint64_t)range.last + 1);
        return ASSAY_PUSH(&kept->ranges, range) ? ASSAY_OK : assay_fail_memory(error);
    } else {
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "--keep takes all, last, or frames such as 0,10-19; not \"%s\"", item);
    }
    return ASSAY_OK;
}

static assay_status read_list(const char *list, cli_kept *kept, assay_error *error) {
    char *copy = assay_copy_string(list);
    assay_status status = copy ? ASSAY_OK : assay_fail_memory(error);
    for (char *rest = copy; rest && status == ASSAY_OK;) {
        const char *item = strsep(&rest, ",");
        status = read_item(item + strspn(item, " "), kept, error);
    }
    assay_free(copy);
    return status;
}

assay_status cli_kept_read(cli_words lists, cli_kept *kept, assay_error *error) {
    *kept = (cli_kept){.all = lists.count == 0};
    for (size_t i = 0; i < lists.count; i++)
        ASSAY_TRY(read_list(lists.items[i], kept, error));
    return ASSAY_OK;
}

bool cli_kept_has(const cli_kept *kept, uint64_t frame, uint64_t frame_count) {
    for (size_t i = 0; i < kept->ranges.count; i++)
        if (kept->ranges.items[i].first <= frame && frame <= kept->ranges.items[i].last)
            return true;
    return kept->all || (kept->last && frame + 1 == frame_count);
}
