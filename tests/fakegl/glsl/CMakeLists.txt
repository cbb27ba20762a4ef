# A plain client of the system's EGL and GLES; the tests swap Assay in through the library path.
add_executable(random_draws random/main.c random/grammar.c random/states.c)
target_link_libraries(random_draws PRIVATE assay_base EGL GLESv2)
add_executable(compile_shaders verdicts/main.c)
target_link_libraries(compile_shaders PRIVATE assay_base EGL GLESv2)

assay_add_tests(LIBRARIES fakegl fakegl_test_client golden
                NEEDS random_draws compile_shaders fakegl_drop_ins)
target_compile_definitions(fakegl_glsl_tests INTERFACE
    COMPILE_SHADERS="$<TARGET_FILE:compile_shaders>"
    RANDOM_DRAWS="$<TARGET_FILE:random_draws>" DROP_IN_DIR="${ASSAY_DROP_IN_DIR}")
