find_package(glslang REQUIRED CONFIG)
pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
find_file(KHRONOS_GL_XML gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

# The call table. The generator leaves unchanged files alone, so a stamp stands for them all.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files call_ids.h call_through.h gl_functions.h egl_functions.h call_table.c entry_points.c missing.c
                    drop_in_egl.c drop_in_gles.c)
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
    ${generated}/call_table.c ${generated}/entry_points.c ${generated}/missing.c)
target_include_directories(fakegl PRIVATE ${generated})

assay_add_shared(fakegl_shared FILE assay-fakegl EXPORTS fakegl_ LAYERS fakegl)
# Programs unload their GL libraries, but the default driver's threads and exit handler live on.
target_link_options(fakegl_shared PRIVATE LINKER:-z,nodelete)

# add_drop_in(TARGET STEM SOVERSION SOURCE): lib<STEM>.so.<SOVERSION>, with its unversioned link.
function(add_drop_in target stem soversion source)
    add_library(${target} SHARED ${generated}/${source})
    target_link_libraries(${target} PRIVATE fakegl_shared)
    # Always optimized: a forwarder that jumps leaves the program's return address for the recorder.
    target_compile_options(${target} PRIVATE -O2 -fno-sanitize=all -Wno-missing-prototypes)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${stem} SOVERSION ${soversion} C_VISIBILITY_PRESET default
        LIBRARY_OUTPUT_DIRECTORY ${ASSAY_DROP_IN_DIR})
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/assay)
    add_dependencies(fakegl_drop_ins ${target})
endfunction()

add_custom_target(fakegl_drop_ins)
add_drop_in(fakegl_egl EGL 1 drop_in_egl.c)
add_drop_in(fakegl_gles GLESv2 2 drop_in_gles.c)
