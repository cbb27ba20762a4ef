// The graph in Graphviz's DOT language: boxes for passes, ellipses for what they read and write.
#include "graph/graph.h"

static void add_escaped(assay_text *text, const char *label) {
    for (const char *next = label; *next; next++) {
        if (*next == '"' || *next == '\\')
            assay_text_add(text, "\\");
        assay_text_append(text, (unsigned char)*next < ' ' ? " " : next, 1);
    }
}

static void add_resource(assay_text *text, const assay_graph_resource *resource, size_t index) {
    assay_text_format(text, "  r%zu [label=\"", index);
    add_escaped(text, resource->desc.label);
    if (!resource->is_buffer)
        assay_text_format(text, "\\n%ux%u", resource->desc.width, resource->desc.height);
    if (resource->pooled != ASSAY_GRAPH_NONE)
        assay_text_format(text, "\\npool %u", resource->pooled);
    assay_text_format(text, "\"%s];\n", resource->imported ? ", peripheries=2" : "");
}

/// `number` counts from 1, and is 0 for a pass that did not run.
static void add_pass(assay_text *text, const assay_graph *graph, uint32_t index, size_t number) {
    const assay_graph_node *pass = &graph->passes.items[index];
    assay_text_format(text, "  p%u [shape=box, label=\"", index);
    if (number)
        assay_text_format(text, "%zu. ", number);
    add_escaped(text, pass->desc.setup.label);
    assay_text_format(text, "\"%s];\n", number ? "" : ", style=dashed");
    for (uint32_t read = pass->first_read; read < pass->end_read; read++)
        assay_text_format(text, "  r%u -> p%u;\n", graph->reads.items[read].resource, index);
    assay_text_format(text, "  p%u -> r%u;\n", index, pass->written);
}

const char *assay_backend_graph_dot(assay_backend *backend) {
    assay_graph *graph = backend->graph;
    assay_text *text = &graph->dot;
    assay_text_free(text);
    assay_text_add(text, "digraph frame {\n  rankdir=LR;\n");
    for (size_t i = 0; i < graph->resources.count; i++)
        add_resource(text, &graph->resources.items[i], i);
    for (size_t position = 0; position < graph->order.count; position++)
        add_pass(text, graph, graph->order.items[position], position + 1);
    for (uint32_t i = 0; i < graph->passes.count; i++)
        if (!graph->passes.items[i].ordered || !graph->passes.items[i].needed)
            add_pass(text, graph, i, 0);
    assay_text_add(text, "}\n");
    return text->failed ? NULL : text->data;
}
