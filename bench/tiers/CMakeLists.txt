# The shared libraries, so that a profile tells the engine's instructions from the driver's.
add_executable(bench_tiers main.c workloads.c)
target_link_libraries(bench_tiers PRIVATE assay_shared fakegl_shared)
