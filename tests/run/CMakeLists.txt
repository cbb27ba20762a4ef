# Programs that know nothing of Assay: they link to the system's libraries, as anyone's would.
pkg_check_modules(system_gles REQUIRED IMPORTED_TARGET egl glesv2)
pkg_check_modules(glfw REQUIRED IMPORTED_TARGET glfw3)
add_executable(run_subject programs/subject.c)
add_executable(run_glfw programs/glfw.c)
target_link_libraries(run_subject PRIVATE PkgConfig::system_gles Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(run_glfw PRIVATE PkgConfig::glfw PkgConfig::system_gles)
foreach(name careless concurrent offscreen)
    add_executable(run_${name} programs/${name}.c)
    target_link_libraries(run_${name} PRIVATE PkgConfig::system_gles Threads::Threads)
endforeach()
add_library(run_toolkit SHARED programs/toolkit.c)
set_target_properties(run_toolkit PROPERTIES OUTPUT_NAME toolkit VERSION 1.2 SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(run_toolkit PRIVATE PkgConfig::system_gles)
target_link_libraries(run_careless PRIVATE run_toolkit ${CMAKE_DL_LIBS})
foreach(name subject careless toolkit)
    target_compile_options(run_${name} PRIVATE -g -O0)
endforeach()

assay_add_tests(LIBRARIES golden assay_formats
                NEEDS assay run_subject run_careless run_concurrent run_offscreen run_glfw
                      sdl_pendulum)
target_compile_definitions(run_tests INTERFACE
    TEST_SUBJECT="$<TARGET_FILE:run_subject>"
    TEST_CARELESS="$<TARGET_FILE:run_careless>"
    TEST_CONCURRENT="$<TARGET_FILE:run_concurrent>"
    TEST_OFFSCREEN="$<TARGET_FILE:run_offscreen>"
    TEST_GLFW="$<TARGET_FILE:run_glfw>"
    TEST_PENDULUM="$<TARGET_FILE:sdl_pendulum>")
