# Programs that know nothing of Assay: they link to the system's libraries, as anyone's would.
pkg_check_modules(system_gles REQUIRED IMPORTED_TARGET egl glesv2)
add_executable(clock_waits programs/waits.c)
add_executable(clock_cxx_waits programs/waits.cpp)
add_executable(clock_timing programs/timing.c)
foreach(program clock_waits clock_cxx_waits clock_timing)
    target_link_libraries(${program} PRIVATE PkgConfig::system_gles Threads::Threads)
endforeach()

assay_add_tests(LIBRARIES assay_formats NEEDS assay clock_waits clock_cxx_waits clock_timing)
target_compile_definitions(clock_tests INTERFACE
    TEST_WAITS="$<TARGET_FILE:clock_waits>"
    TEST_CXX_WAITS="$<TARGET_FILE:clock_cxx_waits>"
    TEST_TIMING="$<TARGET_FILE:clock_timing>")
