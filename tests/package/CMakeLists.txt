# These build plain programs against the libraries, which a sanitizer's libraries do not load into.
if(ASSAY_SANITIZE)
    return()
endif()
get_property(installed GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
add_compile_definitions(TEST_LIBDIR="${CMAKE_INSTALL_LIBDIR}")
assay_add_tests(LIBRARIES assay_base NEEDS assay fakegl_drop_ins lit_mesh ${installed})
