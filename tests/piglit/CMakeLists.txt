# Not a CTest case, since Debian's piglit takes 2 GB: `./dev piglit` runs run.py.
add_library(piglit_gl SHARED EXCLUDE_FROM_ALL libgl.c)
target_link_libraries(piglit_gl PRIVATE fakegl_shared)
set_target_properties(piglit_gl PROPERTIES OUTPUT_NAME GL SOVERSION 1)
add_dependencies(piglit_gl fakegl_drop_ins)
add_custom_target(piglit USES_TERMINAL VERBATIM
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
            $<TARGET_FILE_DIR:piglit_gl>:${ASSAY_DROP_IN_DIR} ${CMAKE_CURRENT_BINARY_DIR}/results)
add_dependencies(piglit piglit_gl)
