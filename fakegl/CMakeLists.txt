find_package(glslang REQUIRED CONFIG)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
find_file(KHRONOS_GL_XML gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

# The call table. The generator leaves unchanged files alone, so a stamp stands for them all.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files call_ids.h call_through.h gl_functions.h egl_functions.h call_table.c
                    entry_points.c drop_in_egl.c drop_in_gl.c drop_in_gles.c)
list(TRANSFORM generated_files PREPEND ${generated}/)
add_custom_command(OUTPUT ${generated}/stamp BYPRODUCTS ${generated_files} VERBATIM
    DEPENDS calls/generate.py calls/registry.py ${KHRONOS_GL_XML}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/calls/generate.py
            ${KHRONOS_GL_XML} ${EGL_INCLUDE_DIR}/EGL ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp)

assay_add_layer(fakegl EXCLUDE "/fakegl/clock/" DEPENDS raster assay_formats
    LIBRARIES glslang::SPIRV glslang::glslang stdc++ m Threads::Threads ${CMAKE_DL_LIBS}
              PkgConfig::xxhash PkgConfig::zstd PkgConfig::dw)
assay_generate(fakegl ${generated}/stamp)
target_sources(fakegl PRIVATE
    ${generated}/call_table.c ${generated}/entry_points.c)
target_include_directories(fakegl PRIVATE ${generated})

assay_add_shared(fakegl_shared FILE assay-fakegl EXPORTS fakegl_ LAYERS fakegl)
# Programs unload their GL libraries, but the default driver's threads and exit handler live on.
target_link_options(fakegl_shared PRIVATE LINKER:-z,nodelete)

# The libraries of `assay run`, in a folder where they shadow no system driver.
add_custom_target(fakegl_drop_ins)
function(add_run_library target stem folder source)
    add_library(${target} SHARED ${source})
    # Always optimized: a forwarder that jumps leaves the program's return address for the recorder.
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all -Wno-missing-prototypes)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${stem} C_VISIBILITY_PRESET default
        LIBRARY_OUTPUT_DIRECTORY ${ASSAY_LIB_DIR}/${folder} ${ARGN})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
    add_dependencies(fakegl_drop_ins ${target})
endfunction()

add_run_library(fakegl_egl EGL assay ${generated}/drop_in_egl.c SOVERSION 1)
add_run_library(fakegl_gles GLESv2 assay ${generated}/drop_in_gles.c SOVERSION 2)
add_run_library(fakegl_gl GL assay/run ${generated}/drop_in_gl.c
                SOVERSION 1 INSTALL_RPATH "$ORIGIN/../..")
foreach(drop_in fakegl_egl fakegl_gles fakegl_gl)
    target_link_libraries(${drop_in} PRIVATE fakegl_shared)
endforeach()

# libglvnd splits libGL in two, under these names.
foreach(name libGLX.so.0 libOpenGL.so.0)
    add_custom_command(TARGET fakegl_gl POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink libGL.so.1 ${ASSAY_DROP_IN_DIR}/run/${name})
    install(FILES ${ASSAY_DROP_IN_DIR}/run/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/assay/run)
endforeach()

# The clock is preloaded, so it must not bring a sanitizer's runtime in ahead of the program's.
add_run_library(fakegl_clock assay-clock assay/run clock/clock.c)
set_property(TARGET fakegl_clock PROPERTY LINK_OPTIONS)
target_link_libraries(fakegl_clock PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
