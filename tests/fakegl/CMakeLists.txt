# The driver linked statically, under GL's and EGL's own names, so that tests read as programs do
# and can still fail its allocations.
set(generated ${PROJECT_BINARY_DIR}/fakegl/generated)
set(names ${generated}/drop_in_egl.c ${generated}/drop_in_gles.c)
# As in the drop-ins, a forwarder must jump, to leave its caller's address for the recorder.
set_source_files_properties(${names} PROPERTIES GENERATED ON
                            COMPILE_OPTIONS "-O2;-fno-sanitize=all;-Wno-missing-prototypes")
add_library(fakegl_test_client STATIC client.c ${names})
target_link_libraries(fakegl_test_client PUBLIC fakegl test_support Threads::Threads)
add_dependencies(fakegl_test_client fakegl)

get_target_property(layers fakegl LAYERS)
list(TRANSFORM layers REPLACE ".+"
     "\\0|$<TARGET_PROPERTY:\\0,INCLUDE_DIRECTORIES>|$<TARGET_OBJECTS:\\0>\n")
string(JOIN "" layers ${layers})
file(GENERATE OUTPUT layers.txt CONTENT ${layers})
add_test(NAME fakegl_layers_test
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py
                 ${PROJECT_SOURCE_DIR}/fakegl ${CMAKE_C_COMPILER} ${CMAKE_NM} layers.txt)

assay_add_subfolders()
