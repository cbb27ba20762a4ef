# The core knows no GL and no host: it sees the base layer alone.
assay_add_layer(assay_model DEPENDS assay_base)
