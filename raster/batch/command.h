/// A command: the state of one draw or clear, in the form that the tiles use.
#pragma once

#include "batch/layout.h"
#include "raster/raster.h"

#include <stdatomic.h>

/// What blending does to the target's colour, where that is simple.
typedef enum raster_blend_kind {
    RASTER_BLEND_KIND_REPLACE, ///< source
    RASTER_BLEND_KIND_SUM,     ///< source + target
    RASTER_BLEND_KIND_OVER,    ///< source + target * (1 - source alpha)
    RASTER_BLEND_KIND_OTHER,
} raster_blend_kind;

/// Blending, for cached colour layers.
typedef struct raster_byte_blend {
    raster_blend_kind kind;
    uint32_t weighted; ///< The bytes of the source that a simple kind first scales by its alpha.
    uint32_t constant; ///< RGBA8.
} raster_byte_blend;

/// What the fragment shader reads besides its inputs. It lies in the batch's memory.
typedef struct raster_bindings {
    const uint32_t *prepared;
    const raster_block *blocks;
    const raster_sampler *const *samplers;
} raster_bindings;

/// How far each pixel of a probed region got: a raster_outcome, or one of these.
enum {
    RASTER_MARK_UNTOUCHED = 0,
    RASTER_MARK_WRITTEN = UINT8_MAX
};

/// The marks of a probed region, row by row. A mark only ever rises.
typedef struct raster_marks {
    raster_area area;
    uint8_t *pixels;
    raster_spy *spy; ///< For a region of one pixel: gets the lookups of its fragment. Or NULL.
} raster_marks;

/// The mark of a pixel of the region.
static inline uint8_t *raster_mark_at(const raster_marks *marks, int32_t x, int32_t y) {
    const raster_area area = marks->area;
    return marks->pixels + (size_t)(y - area.y0) * (size_t)(area.x1 - area.x0) + (x - area.x0);
}

/// The fragment stage of a draw.
typedef struct raster_draw_state {
    const raster_pipeline *pipeline;
    raster_bindings bindings;
    raster_generation generation;
    raster_depth_state depth;     ///< Enabled only if the target has depth.
    raster_stencil_state stencil; ///< Likewise.
    raster_blend_state blend;
    raster_byte_blend byte_blend;
    uint32_t color_targets;                         ///< A bit for each that is written.
    uint32_t channels;                              ///< RASTER_CHANNEL_* bits that are written.
    uint32_t write_masks[RASTER_MAX_COLOR_TARGETS]; ///< The same as bytes, for cached layers.
    uint32_t dropped_coverage; ///< The bits of a raster_quad that sample coverage removes.
    bool alpha_to_coverage;
    bool has_centroids; ///< Some inputs follow the coverage, which the tests must not thin first.
    bool tests_early;   ///< The shader cannot change which samples pass.
    bool
        rejects_early; ///< A GPU would test first: work is counted so, even if the tests come late.
    bool shades;       ///< The shader's results matter.
    bool counts_samples;
    bool blends_by_reference; ///< Fast paths are off, so layers drawn in place are in plain C.
    bool only_blends;         ///< There is one sample, and nothing tests or counts it.
    bool overwrites; ///< Each covered pixel gets a colour that owes nothing to its old one.
    bool overwrites_if_opaque; ///< The same holds where the source's alpha is 1.
    const raster_marks *marks; ///< NULL unless the draw is probed.
    /// If not 0, nothing is drawn or counted, and covered pixels get this raster_outcome as a mark.
    uint8_t only_marks;
} raster_draw_state;

/// What a clear writes to one layer: `(old & ~mask) | (value & mask)`.
typedef struct raster_layer_clear {
    union {
        uint32_t word;                        ///< If the layer is cached.
        uint8_t texel[RASTER_MAX_TEXEL_SIZE]; ///< If not.
    } value, mask;
} raster_layer_clear;

/// What the tiles count of a draw's work.
typedef enum raster_tally {
    RASTER_TALLY_METERS,                                            ///< One for each raster_meter.
    RASTER_TALLY_PIXELS = RASTER_TALLY_METERS + RASTER_METER_COUNT, ///< That were shaded.
    RASTER_TALLY_COVERED,                                           ///< Samples.
    RASTER_TALLY_PASSED,                                            ///< Samples.
    RASTER_TALLY_COUNT,
} raster_tally;

/// What has come of a draw. All threads add to it.
typedef struct raster_report {
    _Atomic uint64_t samples_passed;
    _Atomic uint64_t tallies[RASTER_TALLY_COUNT];
    _Atomic uint32_t samplers_noted, samplers_missed, attributes_missed; ///< A bit for each slot.
    atomic_bool stopped;
    bool indices_missed;
} raster_report;

/// One draw or clear.
typedef struct raster_command {
    bool is_clear;
    uint32_t layers_read, layers_written; ///< As bits.
    union {
        raster_draw_state draw;
        raster_layer_clear clear[RASTER_LAYER_COUNT];
    };
    uint64_t tag;
    raster_query *query;
    uint32_t watched_samplers;
    raster_report report;
    /// What is known before the tiles run. Until the command completes, `vertex_meters` are sums
    /// over the `corners` of all primitives, which no way of batching the vertices changes.
    raster_work work;
    uint64_t corners;
} raster_command;

/// Describes a draw, all but its bindings. `probed` keeps the tests after the shader.
void raster_command_init_draw(raster_command *command, const raster_layout *layout,
                              const raster_draw_desc *draw, bool probed);

/// Describes a clear.
void raster_command_init_clear(raster_command *command, const raster_layout *layout,
                               const raster_clear_desc *clear);

/// Adds the notes of a shader's lookups, by sampler slot, to a report, and zeroes them.
void raster_report_take_notes(raster_report *report, uint8_t notes[RASTER_MAX_SAMPLERS]);

/// Adds a finished command to its query, and tells `observer` of its work and its events.
void raster_command_complete(raster_command *command, const raster_observer *observer);
