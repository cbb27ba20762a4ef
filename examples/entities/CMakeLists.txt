# It links the backend's own layer, where no scene code is, to show that none is needed.
add_executable(entities entities.c)
target_link_libraries(entities PRIVATE assay_render assay_formats fakegl_shared)
