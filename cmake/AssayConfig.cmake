# find_package(Assay): the targets Assay::*, and assay_add_scene_tests().
include(${CMAKE_CURRENT_LIST_DIR}/AssayTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AssayScenes.cmake)
