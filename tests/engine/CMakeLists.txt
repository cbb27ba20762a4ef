# The fixture of every test that draws: #include "engine/engine.h", and link test_engine.
add_library(test_engine STATIC engine.c)
target_link_libraries(test_engine PUBLIC assay_render fakegl test_support)
