# run.py runs it on llvmpipe and on the drop-in libraries.
add_executable(bench_shaders main.c)
target_link_libraries(bench_shaders PRIVATE assay_base m EGL GLESv2)
add_dependencies(bench_shaders fakegl_drop_ins)
