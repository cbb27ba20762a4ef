# Linked against the system's libraries, as any program is. The drop-in ones take their place when
# it runs under `assay run`, or with their folder in LD_LIBRARY_PATH.
add_executable(lit_mesh lit_mesh.c)
target_link_libraries(lit_mesh PRIVATE EGL GLESv2 m)
