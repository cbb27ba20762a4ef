get_property(installed GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
add_custom_target(docs_pages_slow_test DEPENDS assay fakegl_drop_ins ${installed})
add_test(NAME docs_pages_slow_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_pages.py
                 ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR}
                 certifying.md extensions.md goldens.md scene-files.md tiers.md
                 models.md particles.md tilemaps.md)
set_tests_properties(docs_pages_slow_test PROPERTIES LABELS slow)
