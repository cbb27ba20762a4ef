get_property(installed GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
add_compile_definitions(TEST_CMAKE="${CMAKE_COMMAND}" TEST_C_COMPILER="${CMAKE_C_COMPILER}"
                        TEST_SANITIZE="${ASSAY_SANITIZE}")
assay_add_tests(LIBRARIES assay_base NEEDS assay fakegl_drop_ins ${installed})
