/// How an outline is filled and stroked. The words mean what they do in SVG.
#pragma once

/// Which points an outline that nests in itself, or crosses itself, encloses.
typedef enum assay_fill_rule {
    ASSAY_FILL_NONZERO,  ///< A hole runs the other way round.
    ASSAY_FILL_EVEN_ODD, ///< Every contour inside another is a hole.
} assay_fill_rule;

/// The outside of a stroke's corner.
typedef enum assay_line_join {
    ASSAY_JOIN_MITER,
    ASSAY_JOIN_ROUND,
    ASSAY_JOIN_BEVEL,
} assay_line_join;

/// The end of an open stroke.
typedef enum assay_line_cap {
    ASSAY_CAP_BUTT,
    ASSAY_CAP_ROUND,
    ASSAY_CAP_SQUARE,
} assay_line_cap;

/// The geometry of a stroke, which is centred on its outline.
typedef struct assay_line_style {
    float width;
    assay_line_join join;
    assay_line_cap cap;
    /// A mitre longer than this many widths is bevelled. 0 is 4.
    float miter_limit;
} assay_line_style;
