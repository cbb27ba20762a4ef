# A plain client of the system's EGL and GLES. compare.py swaps Assay in through the library path.
add_executable(bench_gles main.c support.c sprites.c ui.c passes.c mesh.c loops.c formats.c)
target_link_libraries(bench_gles PRIVATE EGL GLESv2)
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
assay_embed(bench_gles ${shaders})
add_dependencies(bench_gles fakegl_drop_ins)
