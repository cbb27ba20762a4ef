# Every case of golden/scenes, played with the command's own list of extensions.
add_library(scenes_playing STATIC ${PROJECT_SOURCE_DIR}/src/cli/playing.c)
target_include_directories(scenes_playing PUBLIC ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(scenes_playing PUBLIC $<TARGET_PROPERTY:assay,LINK_LIBRARIES>)
assay_add_tests(LIBRARIES scenes_playing NEEDS assay)
