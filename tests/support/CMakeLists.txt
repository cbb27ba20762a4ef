add_library(test_support STATIC allocations.c command.c scratch.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_support PUBLIC assay_base PkgConfig::cmocka)
target_link_options(test_support INTERFACE
    LINKER:--wrap=assay_heap_resize,--wrap=assay_heap_aligned,--wrap=assay_free
    LINKER:--undefined=test_allocation_count,--undefined=assay_heap_resize)
target_compile_definitions(test_support PUBLIC
    TEST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    TEST_BUILD_DIR="${PROJECT_BINARY_DIR}"
    TEST_SHARED_DATA_DIR="${PROJECT_SOURCE_DIR}/../shared/data"
    TEST_ASSAY="${ASSAY_BIN_DIR}/assay"
    TEST_DROP_IN_DIR="${ASSAY_DROP_IN_DIR}")
# For the rare test that cannot run under a sanitizer, and skips.
if(ASSAY_SANITIZE)
    target_compile_definitions(test_support PUBLIC TEST_SANITIZED)
endif()

add_library(test_exhaustion STATIC exhaustion.c)
target_link_libraries(test_exhaustion PUBLIC test_support)
target_link_options(test_exhaustion INTERFACE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--undefined=test_exhaust)
