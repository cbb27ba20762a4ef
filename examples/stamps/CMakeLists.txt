# A project of its own, which needs only the installed package:
#   cmake -S . -B build && cmake --build build && assay certify build/stamps.so
cmake_minimum_required(VERSION 3.25)
project(Stamps LANGUAGES C)

if(NOT TARGET Assay::engine)
    find_package(Assay 0.2 REQUIRED)
endif()

add_library(stamps MODULE bundle.c extension.c renderer.c)
target_link_libraries(stamps PRIVATE Assay::engine)
set_target_properties(stamps PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
