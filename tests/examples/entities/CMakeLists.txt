assay_add_tests(LIBRARIES golden NEEDS entities)
target_compile_definitions(examples_entities_entities_test PRIVATE
    TEST_COMPILER="${CMAKE_C_COMPILER}" TEST_NM="${CMAKE_NM}"
    "TEST_BACKEND_INCLUDES=\"$<JOIN:$<TARGET_PROPERTY:assay_render,INCLUDE_DIRECTORIES>,:>\"")
