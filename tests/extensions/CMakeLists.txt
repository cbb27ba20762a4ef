assay_add_subfolders()
