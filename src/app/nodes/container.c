// The node types that only hold other nodes.
#include "nodes/nodes.h"

const assay_serializer assay_container_serializer = {
    .type = "container",
    .help = "Holds other nodes.",
};

const assay_serializer assay_retained_serializer = {
    .type = "retained",
    .help = "Holds nodes that are recorded once, moved by one matrix and culled as a whole.",
};
