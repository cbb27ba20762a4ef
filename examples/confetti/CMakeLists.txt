# A project of its own, which needs only the installed package:
#   cmake -S . -B build && cmake --build build && assay certify build/confetti.so
cmake_minimum_required(VERSION 3.25)
project(Confetti LANGUAGES C)

if(NOT TARGET Assay::engine)
    find_package(Assay 0.1 REQUIRED)
endif()

add_library(confetti MODULE extension.c renderer.c)
target_link_libraries(confetti PRIVATE Assay::engine)
set_target_properties(confetti PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)

if(PROJECT_IS_TOP_LEVEL)
    enable_testing()
    add_executable(confetti_test confetti_test.c renderer.c)
    target_link_libraries(confetti_test PRIVATE Assay::conformance)
    add_test(NAME confetti_test COMMAND confetti_test)
endif()
