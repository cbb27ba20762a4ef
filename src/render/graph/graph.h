/// The render graph's own data. It is rebuilt every frame, in memory that it keeps.
#pragma once

#include "backend/backend.h"
#include "base/text.h"

/// No pass, read or pool entry.
#define ASSAY_GRAPH_NONE UINT32_MAX

/// An image or a buffer. Its handle is its index plus one, with the frame's number above that.
typedef struct assay_graph_resource {
    assay_target_desc desc; ///< for a buffer, only its label
    bool is_buffer, imported;
    size_t size;         ///< of a buffer, in bytes
    assay_target target; ///< a transient has these only while it is in use
    GLuint buffer;

    uint32_t final_writer;
    uint32_t writer, reads; ///< while scheduling: the latest pass, and the list of reads since
    uint32_t last_use;      ///< a position in the order
    uint32_t pooled;
    uint32_t in_read_set; ///< of the pass with this index plus one
} assay_graph_resource;

/// A pass's read of a resource.
typedef struct assay_graph_read {
    uint32_t pass, resource;
    uint32_t next; ///< among the reads of the same version
} assay_graph_read;

/// Says that a pass runs after another.
typedef struct assay_graph_edge {
    uint32_t before;
    bool needs_result; ///< otherwise it only must not overwrite what `before` reads
} assay_graph_edge;

/// A pass, with its runs of reads and edges.
typedef struct assay_graph_node {
    assay_graph_pass desc;
    uint32_t written; ///< a resource
    uint32_t first_read, end_read, first_edge, end_edge;
    uint32_t next_edge; ///< while ordering
    bool visiting, ordered, needed;
} assay_graph_node;

/// A target or buffer that transients take turns on.
typedef struct assay_pooled {
    assay_target_desc desc;
    assay_target target;
    assay_gl_name buffer;
    size_t size;
    bool busy;
    uint64_t last_frame;
} assay_pooled;

struct assay_graph {
    assay_backend *backend;
    uint32_t serial;
    assay_arena arena;
    ASSAY_ARRAY(assay_graph_resource) resources;
    uint32_t imported_targets; ///< the backbuffer aside
    ASSAY_ARRAY(assay_graph_node) passes;
    ASSAY_ARRAY(assay_graph_read) reads;
    ASSAY_ARRAY(assay_graph_edge) edges;
    ASSAY_ARRAY(uint32_t) order, stack;
    ASSAY_ARRAY(assay_pooled) pool;
    const assay_graph_node *running;
    assay_error failure; ///< the first
    assay_text dot;
};

/// Creates an empty graph.
assay_status assay_graph_create(assay_backend *backend, assay_graph **graph);

/// Destroys a graph and its pool. Accepts NULL.
void assay_graph_destroy(assay_graph *graph);

/// Empties the graph but for the backbuffer, and keeps its memory and its pool.
void assay_graph_reset(assay_graph *graph);

/// ASSAY_OK, or the graph's first failure, reported again.
assay_status assay_graph_status(const assay_graph *graph);

/// The resource of a handle, or NULL if that is not of this kind and this frame.
assay_graph_resource *assay_graph_lookup(const assay_graph *graph, uint32_t id, bool is_buffer);

/// Fills `order` with the passes that are needed, and finds each resource's last use.
assay_status assay_graph_schedule(assay_graph *graph);

/// Schedules the passes and runs them.
assay_status assay_graph_execute(assay_graph *graph);

/// Gives a transient a target or buffer from the pool.
assay_status assay_graph_borrow(assay_graph *graph, assay_graph_resource *resource);

/// Frees what the pool has not lent for `idle_frames`, and counts the targets that are left.
uint32_t assay_graph_trim(assay_graph *graph, uint64_t idle_frames);

/// The images that the next pass to be added samples. Start with zero.
typedef struct assay_read_set {
    assay_graph_image *images; ///< in the graph's arena
    uint32_t count, capacity;
} assay_read_set;

/// Adds an image, unless it is zero or there already.
assay_status assay_read_set_add(assay_graph *graph, assay_read_set *set, assay_graph_image image);

/// Checks a texture's handle, and adds its image if it is a target's.
assay_status assay_read_set_add_texture(assay_graph *graph, assay_read_set *set,
                                        assay_texture texture);

/// The same for each texture of a material, which may be zero.
assay_status assay_read_set_add_material(assay_graph *graph, assay_read_set *set,
                                         assay_material material);
