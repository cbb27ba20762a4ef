# The tests in which threads share state. They are labelled `threaded`, for ThreadSanitizer.
set(ASSAY_THREADED_TESTS
    raster_pipeline_context_test fakegl_window_egl_test fakegl_record_record_test
    fakegl_sequences_any_calls_test app_application_test review_check_test)

# The tests that play many scenes in turn, which is slow under AddressSanitizer. They are labelled
# `sweep`: CI runs them plain, and `./dev test --full` under the sanitizer too.
set(ASSAY_SWEEP_TESTS
    scenes_determinism_test scenes_faults_test scenes_agreement_test tiers_model_test
    extensions_tilemap_agreement_test)

assay_add_subfolders()

add_custom_target(threaded_tests)
add_dependencies(threaded_tests ${ASSAY_THREADED_TESTS})
