# Replays a trace through the public API and times its frames. run.py records and compares.
add_executable(bench_traces main.c)
target_link_libraries(bench_traces PRIVATE Assay::fakegl ${CMAKE_DL_LIBS})
