# run.py times bench_gles and this program, with and without `assay run`.
add_executable(bench_stream stream.c)
target_link_libraries(bench_stream PRIVATE EGL GLESv2)
add_dependencies(bench_stream bench_gles assay)
