assay_add_tests(LIBRARIES golden NEEDS lit_mesh fakegl_drop_ins)
