# The fixture of every test that draws: #include "engine/engine.h", and link test_engine.
# The driver is the shared one, so that only the engine's allocations are counted and failed.
add_library(test_engine STATIC engine.c)
target_link_libraries(test_engine PUBLIC assay_render fakegl_shared test_support)
