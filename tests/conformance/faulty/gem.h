/// The gem: a renderer that uses every part of the SDK, and that can be told to break one rule.
#pragma once

#include "assay/extension.h"
#include "assay/renderer.h"

/// Each fault, with the check that must catch it.
#define GEM_FAULTS(X)                                                                              \
    X(HAS_A_BROKEN_SHADER, "draws")                                                                \
    X(RAISES_A_GL_ERROR, "draws")                                                                  \
    X(PAINTS_NOTHING, "draws")                                                                     \
    X(IGNORES_ITS_POSITION, "follows-placement")                                                   \
    X(OUTGROWS_ITS_BOUNDS, "within-bounds")                                                        \
    X(HAS_A_FIXED_CAPACITY, "overflow")                                                            \
    X(BINDS_ONCE_A_FRAME, "foreign-renderer")                                                      \
    X(DRAWS_NO_SUBCLASS, "subclasses")                                                             \
    X(CALLS_GL_IN_RENDER, "extraction-without-gl")                                                 \
    X(CALLS_GL_IN_A_PATCH, "extraction-without-gl")                                                \
    X(KEEPS_A_STATIC_BUFFER, "separate-backends")                                                  \
    X(FETCHES_ROWS_ITSELF, "transform-include")                                                    \
    X(READS_ROWS_THAT_IT_SKIPS, "transform-opt-out")                                               \
    X(CONNECTS_AGAIN, "connect-twice")                                                             \
    X(FORGETS_ITS_BUFFER, "disconnect-releases")                                                   \
    X(KEEPS_A_DELETED_NAME, "disconnect-twice")                                                    \
    X(KEEPS_ITS_UPLOADED_FLAG, "reconnect")                                                        \
    X(FLUSHES_UNCONNECTED, "unconnected-flush")                                                    \
    X(FAILS_UNCONNECTED, "unconnected-flush")                                                      \
    X(DRAWS_AN_EMPTY_BATCH, "empty-flush")                                                         \
    X(FREES_TWICE, "destroy-twice")                                                                \
    X(MAKES_A_BUFFER_EACH_FLUSH, "steady-frames")                                                  \
    X(WRITES_IN_FLIGHT, "steady-frames")                                                           \
    X(LEAKS_FROM_ITS_BUNDLE, "releases-everything")                                                \
    X(CHANGES_ITS_VERDICT, "stable-verdict")                                                       \
    X(POISONS_WITHOUT_A_VETO, "veto")                                                              \
    X(READS_THE_VIEW, "veto")                                                                      \
    X(KEEPS_DATA_IN_ITS_STATE, "records-a-batch")                                                  \
    X(BAKES_IN_THE_CAMERA, "another-view")                                                         \
    X(IGNORES_THE_GROUP, "another-view")                                                           \
    X(BAKES_IN_A_UNIFORM, "material-stays-live")                                                   \
    X(GROWS_UNBUMPED, "generation-on-growth")                                                      \
    X(RESTORES_THE_SAME_GENERATION, "generation-on-restore")                                       \
    X(RELEASES_UNBUMPED, "generation-on-destroy")                                                  \
    X(BUMPS_ON_A_PATCH, "generation-kept-on-patch")                                                \
    X(DROPS_PATCHES, "patches-show")                                                               \
    X(UPLOADS_EACH_ROW, "uploads-follow-regions")                                                  \
    X(UPLOADS_ALL_ROWS, "uploads-follow-regions")                                                  \
    X(BAKES_IN_THE_TINT, "tiers-equal-collect")                                                    \
    X(SKIPS_INVISIBLE_NODES_LIVE, "node-counts")                                                   \
    X(CACHES_THE_COORDINATOR, "coordinator-not-cached")                                            \
    X(NEEDS_THE_COORDINATOR, "coordinator-optional")                                               \
    X(LEAVES_A_SCISSOR_OPEN, "coordinator-left-as-found")                                          \
    X(ENDS_THE_ENGINES_PASS, "coordinator-left-as-found")                                          \
    X(DISABLES_THE_SCISSOR, "behind-a-clip")                                                       \
    X(DISABLES_THE_STENCIL, "behind-a-clip")                                                       \
    X(TAKES_THE_SURFACES_VIEWPORT, "behind-a-mask")                                                \
    X(BINDS_THE_BACKBUFFER, "behind-a-filter")                                                     \
    X(KEEPS_A_NAME_THROUGH_A_LOSS, "context-loss")                                                 \
    X(IGNORES_A_FAILED_ALLOCATION, "allocation-failure")                                           \
    X(WRITES_THROUGH_NULL, "failed-emit")

/// What a gem does wrong.
typedef enum gem_fault {
    GEM_IS_SOUND,
    GEM_IS_SOUND_ON_SHARED_ROWS,
    GEM_OPTS_OUT_OF_EVERYTHING,
    GEM_HANGS_ON_AN_EMPTY_BATCH,
    GEM_EXITS_ON_AN_EMPTY_BATCH,
#define GEM_ENUMERATOR(fault, check) GEM_##fault,
    GEM_FAULTS(GEM_ENUMERATOR)
} gem_fault;

/// A square of one colour.
typedef struct gem {
    assay_drawable drawable;
    float radius;
    assay_color color;
    bool flickers; ///< and so cannot be recorded
} gem;

/// The class of gem.
extern const assay_drawable_class gem_class;

/// A renderer with its binding and specimen. It points into itself.
typedef struct gem_renderer {
    gem_fault fault;
    assay_renderer_type type;
    assay_renderer_binding binding;
    assay_specimen specimen;
} gem_renderer;

/// Makes the renderer that has one fault.
void gem_renderer_init(gem_renderer *renderer, gem_fault fault);
