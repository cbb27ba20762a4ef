get_property(installed GLOBAL PROPERTY ASSAY_SHARED_LIBRARIES)
add_custom_target(docs_pages_slow_test DEPENDS assay fakegl_drop_ins ${installed})
add_test(NAME docs_pages_slow_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_pages.py
                 ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR}
                 certifying.md costs.md extensions.md goldens.md scene-files.md tiers.md
                 models.md gltf.md particles.md tilemaps.md)
set_tests_properties(docs_pages_slow_test PROPERTIES LABELS slow)

# These pages show parts of programs, which samples_test.c completes.
set(pages drawables effects findings frames renderer-sdk)
list(TRANSFORM pages REPLACE .+ ${PROJECT_SOURCE_DIR}/docs/\\0.md)
set(samples ${CMAKE_CURRENT_BINARY_DIR}/samples)
add_custom_command(OUTPUT ${samples}/stamp DEPENDS extract_samples.py ${pages}
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract_samples.py
                           ${samples} ${pages})
assay_add_tests(LIBRARIES assay_app assay_conformance fakegl golden)
set_source_files_properties(samples_test.c PROPERTIES OBJECT_DEPENDS ${samples}/stamp)
target_include_directories(docs_samples_test SYSTEM PRIVATE ${samples})
target_compile_definitions(docs_samples_test PRIVATE SAMPLES="${samples}/")
