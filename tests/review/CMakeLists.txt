add_library(review_quitter MODULE modules/quitter.c)
assay_add_tests(LIBRARIES golden
                NEEDS assay run_subject run_careless run_concurrent run_offscreen gem_sound
                      review_quitter)
target_compile_definitions(review_tests INTERFACE
    TEST_SUBJECT="$<TARGET_FILE:run_subject>"
    TEST_CARELESS="$<TARGET_FILE:run_careless>"
    TEST_CONCURRENT="$<TARGET_FILE:run_concurrent>"
    TEST_OFFSCREEN="$<TARGET_FILE:run_offscreen>"
    TEST_QUITTER="$<TARGET_FILE:review_quitter>"
    TEST_MODULE="$<TARGET_FILE:gem_sound>")
