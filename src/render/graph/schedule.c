// Scheduling: from declared reads and writes to an order, without the passes that nothing needs.
#include "graph/graph.h"

static const char *pass_label(const assay_graph *graph, uint32_t pass) {
    return graph->passes.items[pass].desc.setup.label;
}

static assay_status add_edge(assay_graph *graph, uint32_t before, bool needs_result) {
    if (before == ASSAY_GRAPH_NONE ||
        ASSAY_PUSH(&graph->edges, (assay_graph_edge){before, needs_result}))
        return ASSAY_OK;
    return assay_fail_memory(graph->backend->error);
}

static assay_status link_read(assay_graph *graph, uint32_t index) {
    assay_graph_read *read = &graph->reads.items[index];
    assay_graph_resource *resource = &graph->resources.items[read->resource];
    if (resource->final_writer == ASSAY_GRAPH_NONE && !resource->imported)
        return assay_fail(graph->backend->error, ASSAY_ERROR_STATE,
                          "pass \"%s\" reads \"%s\", which no pass writes",
                          pass_label(graph, read->pass), resource->desc.label);
    if (resource->writer == ASSAY_GRAPH_NONE)
        return add_edge(graph, resource->final_writer, true);
    read->next = resource->reads;
    resource->reads = index;
    return add_edge(graph, resource->writer, true);
}

static assay_status link_pass(assay_graph *graph, uint32_t index) {
    assay_graph_node *pass = &graph->passes.items[index];
    assay_graph_resource *written = &graph->resources.items[pass->written];
    pass->first_edge = pass->next_edge = (uint32_t)graph->edges.count;
    ASSAY_TRY(add_edge(graph, written->writer, true));
    for (uint32_t read = pass->first_read; read < pass->end_read; read++)
        ASSAY_TRY(link_read(graph, read));
    for (uint32_t read = written->reads; read != ASSAY_GRAPH_NONE;
         read = graph->reads.items[read].next)
        ASSAY_TRY(add_edge(graph, graph->reads.items[read].pass, false));
    pass->end_edge = (uint32_t)graph->edges.count;
    pass->needed = pass->desc.keep || written->imported;
    written->writer = index;
    written->reads = ASSAY_GRAPH_NONE;
    return ASSAY_OK;
}

/// The cycle is the top of the stack, from `again` up.
static assay_status fail_cycle(const assay_graph *graph, uint32_t again) {
    size_t first = graph->stack.count - 1;
    while (graph->stack.items[first] != again)
        first--;
    assay_text path = {0};
    for (size_t i = first; i < graph->stack.count; i++)
        assay_text_format(&path, "\"%s\" needs ", pass_label(graph, graph->stack.items[i]));
    assay_fail(graph->backend->error, ASSAY_ERROR_CONFLICT, "the passes form a cycle: %s\"%s\"",
               assay_text_string(&path), pass_label(graph, again));
    assay_text_free(&path);
    return ASSAY_ERROR_CONFLICT;
}

/// Appends a pass to the order, after all that it waits for. The stack is explicit, since a chain
/// is as long as a view has layers.
static assay_status visit(assay_graph *graph, uint32_t root) {
    graph->stack.items[graph->stack.count++] = root;
    while (graph->stack.count) {
        const uint32_t index = graph->stack.items[graph->stack.count - 1];
        assay_graph_node *pass = &graph->passes.items[index];
        pass->visiting = true;
        if (pass->next_edge == pass->end_edge) {
            pass->ordered = true;
            graph->stack.count--;
            graph->order.items[graph->order.count++] = index;
            continue;
        }
        const uint32_t before = graph->edges.items[pass->next_edge++].before;
        if (graph->passes.items[before].ordered)
            continue;
        if (graph->passes.items[before].visiting)
            return fail_cycle(graph, before);
        graph->stack.items[graph->stack.count++] = before;
    }
    return ASSAY_OK;
}

static void drop_unneeded(assay_graph *graph) {
    for (size_t position = graph->order.count; position-- > 0;) {
        const assay_graph_node *pass = &graph->passes.items[graph->order.items[position]];
        for (uint32_t edge = pass->first_edge; pass->needed && edge < pass->end_edge; edge++)
            graph->passes.items[graph->edges.items[edge].before].needed |=
                graph->edges.items[edge].needs_result;
    }
    uint32_t kept = 0;
    for (size_t position = 0; position < graph->order.count; position++) {
        const assay_graph_node *pass = &graph->passes.items[graph->order.items[position]];
        if (!pass->needed)
            continue;
        graph->resources.items[pass->written].last_use = kept;
        for (uint32_t read = pass->first_read; read < pass->end_read; read++)
            graph->resources.items[graph->reads.items[read].resource].last_use = kept;
        graph->order.items[kept++] = graph->order.items[position];
    }
    graph->order.count = kept;
}

assay_status assay_graph_schedule(assay_graph *graph) {
    const size_t count = graph->passes.count;
    if (!ASSAY_RESERVE(&graph->order, count) || !ASSAY_RESERVE(&graph->stack, count))
        return assay_fail_memory(graph->backend->error);
    for (uint32_t i = 0; i < count; i++)
        ASSAY_TRY(link_pass(graph, i));
    for (uint32_t i = 0; i < count; i++)
        if (!graph->passes.items[i].ordered)
            ASSAY_TRY(visit(graph, i));
    drop_unneeded(graph);
    return ASSAY_OK;
}
