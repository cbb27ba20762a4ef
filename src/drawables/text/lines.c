// Breaks a paragraph into lines. It is shaped whole to find how far each line can reach, and then
// each line is shaped by itself, since a break undoes the kerning or the ligature that spanned it,
// and may bring out a hyphen.
#include "text/setter.h"

#include <math.h>

enum {
    /// How many ends are tried for a line that proves wider than it was measured.
    MAX_TRIES = 16
};

/// A line that is meant to fit exactly does, however its advances were rounded.
static const double FIT_SLACK = 1.0 / 1024;

/// Characters with no forced break among them, and how far they have been set.
typedef struct stretch {
    uint32_t first, end;
    size_t cluster; ///< the first measured one that starts at or after `first`
} stretch;

/// The width of the first `count` clusters.
static double width_of(const assay_setter *job, const assay_shaped *shaped, size_t count) {
    const assay_cluster *clusters = shaped->clusters.items;
    double width = 0;
    for (size_t i = 0; i < count; i++) {
        const assay_cluster *next = i + 1 < count ? &clusters[i + 1] : NULL;
        width += assay_cluster_advance(job, shaped, &clusters[i], next) - (i ? 0 : job->spacing);
    }
    return width;
}

static size_t count_before_hanging_spaces(const assay_shaped *shaped) {
    size_t count = shaped->clusters.count;
    while (count && shaped->clusters.items[count - 1].is_space)
        count--;
    return count;
}

// Finding the end of a line

static bool may_split_before(const assay_setter *job, const assay_cluster *cluster) {
    return !cluster->is_space && job->paragraph.roles.items[cluster->character].starts_grapheme;
}

/// The last place before `bound` at which a line may end, or else at which its one word may be
/// split. If there is none, it is the line's start.
static uint32_t break_before(const assay_setter *job, const stretch *rest, uint32_t bound) {
    for (uint32_t at = bound - 1; at > rest->first; at--) {
        if (job->paragraph.roles.items[at].may_start_line)
            return at;
    }
    const assay_cluster *clusters = job->measured.clusters.items;
    uint32_t split = rest->first;
    for (size_t i = rest->cluster + 1;
         i < job->measured.clusters.count && clusters[i].character < bound; i++)
        split = may_split_before(job, &clusters[i]) ? clusters[i].character : split;
    return split;
}

/// Where the line ends by the measured widths. A ligature that passes the limit may still hold a
/// place to end.
static uint32_t estimate_end(const assay_setter *job, stretch *rest) {
    const assay_cluster *clusters = job->measured.clusters.items;
    const size_t count = job->measured.clusters.count;
    while (rest->cluster < count && clusters[rest->cluster].character < rest->first)
        rest->cluster++;
    double pen = 0;
    bool may_end = false;
    for (size_t i = rest->cluster; i < count; i++) {
        const assay_cluster *cluster = &clusters[i], *next = i + 1 < count ? cluster + 1 : NULL;
        const double width =
            pen + assay_cluster_advance(job, &job->measured, cluster, NULL) - job->spacing;
        may_end |= i > rest->cluster && may_split_before(job, cluster);
        if (width > job->limit + FIT_SLACK && may_end && !cluster->is_space)
            return break_before(job, rest, next ? next->character : rest->end);
        pen += assay_cluster_advance(job, &job->measured, cluster, next);
    }
    return rest->end;
}

// Setting a line

/// A soft hyphen at which the line wraps is shaped as a hyphen. Joined letters are shaped without
/// it, so that they keep the forms of the whole word.
static assay_status shape_line(assay_setter *job, const stretch *rest, uint32_t end) {
    uint32_t *characters = job->paragraph.characters.items;
    job->set.clusters.count = 0;
    if (end == rest->end || characters[end - 1] != ASSAY_SOFT_HYPHEN)
        return assay_shape_characters(job, rest->first, end, &job->set);
    const bool joins = assay_script_joins(job->paragraph.roles.items[end - 1].script);
    const uint32_t with_hyphen = joins ? end - 1 : rest->first;
    ASSAY_TRY(assay_shape_characters(job, rest->first, with_hyphen, &job->set));
    characters[end - 1] = '-';
    ASSAY_TRY(assay_choose_fonts(job, end - 1, end));
    ASSAY_TRY(assay_shape_characters(job, with_hyphen, end, &job->set));
    characters[end - 1] = ASSAY_SOFT_HYPHEN;
    return assay_choose_fonts(job, end - 1, end);
}

/// Shapes the longest line that fits, and gives its end.
static assay_status fit_line(assay_setter *job, stretch *rest, uint32_t *end) {
    const size_t first_glyph = job->set.glyphs.count;
    *end = estimate_end(job, rest);
    for (int tries = 1;; tries++) {
        ASSAY_TRY(shape_line(job, rest, *end));
        const double width = width_of(job, &job->set, count_before_hanging_spaces(&job->set));
        const bool too_wide = width > job->limit + FIT_SLACK && *end > rest->first;
        const uint32_t earlier = too_wide ? break_before(job, rest, *end) : rest->first;
        if (earlier == rest->first || tries == MAX_TRIES)
            return ASSAY_OK;
        *end = earlier;
        job->set.glyphs.count = first_glyph;
    }
}

/// Appends the first `count` clusters of the line that was shaped last, from the left.
static bool add_in_visual_order(assay_setter *job, uint32_t first, uint32_t end, size_t count) {
    const size_t length = end - first;
    if (!ASSAY_RESERVE(&job->order, 2 * length) ||
        !ASSAY_RESERVE(&job->ordered, job->ordered.count + count) ||
        !assay_paragraph_order(&job->paragraph, first, end, job->order.items))
        return false;
    int *cluster_at = job->order.items + length; // by character; -1 where none starts
    memset(cluster_at, -1, length * sizeof *cluster_at);
    for (size_t i = 0; i < count; i++)
        cluster_at[job->set.clusters.items[i].character - first] = (int)i;
    for (size_t i = 0; i < length; i++) {
        const int cluster = cluster_at[job->order.items[i]];
        if (cluster >= 0)
            job->ordered.items[job->ordered.count++] = job->set.clusters.items[cluster];
    }
    return true;
}

static assay_status add_line(assay_setter *job, stretch *rest) {
    uint32_t end;
    ASSAY_TRY(fit_line(job, rest, &end));
    const bool wrapped = end < rest->end;
    const size_t count = wrapped ? count_before_hanging_spaces(&job->set) : job->set.clusters.count;
    const size_t first = job->ordered.count;
    if (count && !add_in_visual_order(job, rest->first, end, count))
        return assay_fail_memory(job->error);
    rest->first = end;
    const assay_text_line line = {first, job->ordered.count, width_of(job, &job->set, count),
                                  job->paragraph.right_to_left, wrapped};
    return ASSAY_PUSH(&job->lines, line) ? ASSAY_OK : assay_fail_memory(job->error);
}

static assay_status break_stretch(assay_setter *job, stretch rest) {
    job->measured.glyphs.count = job->measured.clusters.count = 0;
    ASSAY_TRY(assay_choose_fonts(job, rest.first, rest.end));
    if (isfinite(job->limit))
        ASSAY_TRY(assay_shape_characters(job, rest.first, rest.end, &job->measured));
    do
        ASSAY_TRY(add_line(job, &rest));
    while (rest.first < rest.end);
    return ASSAY_OK;
}

assay_status assay_break_paragraph(assay_setter *job) {
    const uint32_t count = (uint32_t)job->paragraph.characters.count;
    for (uint32_t first = 0, end = 0; end <= count; first = ++end) {
        while (end < count && !assay_forces_break(job->paragraph.characters.items[end]))
            end++;
        ASSAY_TRY(break_stretch(job, (stretch){first, end}));
    }
    return ASSAY_OK;
}
