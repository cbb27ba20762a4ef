# Two workloads of bench/gles, on the driver linked statically so that its checks can be cut out.
set(generated ${PROJECT_BINARY_DIR}/fakegl/generated)
set(names ${generated}/drop_in_egl.c ${generated}/drop_in_gles.c)
set_source_files_properties(${names} PROPERTIES GENERATED ON
                            COMPILE_OPTIONS -Wno-missing-prototypes)
add_executable(bench_recorder main.c unchecked.c ../gles/support.c ../gles/sprites.c ../gles/ui.c
                              ${names})
file(GLOB shaders CONFIGURE_DEPENDS ../gles/shaders/*)
assay_embed(bench_recorder ${shaders})
target_link_libraries(bench_recorder PRIVATE fakegl)
target_include_directories(bench_recorder PRIVATE $<TARGET_PROPERTY:fakegl,INCLUDE_DIRECTORIES>)
foreach(check enter leave buffer_note_read index_span attribute_span gpu_watch)
    target_link_options(bench_recorder PRIVATE LINKER:--wrap=fakegl_${check})
endforeach()
