pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

add_library(assay_imgui STATIC assay_imgui.cpp)
target_include_directories(assay_imgui PUBLIC .)
target_link_libraries(assay_imgui PUBLIC assay_shared PkgConfig::imgui)

add_executable(imgui_demo demo.cpp)
target_link_libraries(imgui_demo PRIVATE assay_imgui fakegl_shared)
