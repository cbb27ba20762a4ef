assay_add_tests(LIBRARIES golden NEEDS imgui_demo)
