# The virtual clock of `assay run --fixed-time`.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_run_library(fakegl_clock assay-clock assay/run "${sources}" C_VISIBILITY_PRESET hidden)
target_include_directories(fakegl_clock PRIVATE ..)
# It is preloaded, so it must not bring a sanitizer's runtime in ahead of the program's.
set_property(TARGET fakegl_clock PROPERTY LINK_OPTIONS)
# With exceptions, a cancelled thread runs the cleanups of its variables.
target_compile_options(fakegl_clock PRIVATE -fexceptions -U_FORTIFY_SOURCE)
target_link_libraries(fakegl_clock PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
