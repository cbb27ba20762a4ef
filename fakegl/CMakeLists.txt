pkg_check_modules(dw REQUIRED IMPORTED_TARGET libdw)
find_file(KHRONOS_GL_XML gl.xml PATH_SUFFIXES share/khronos-api REQUIRED)
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

# The call table. The generator leaves unchanged files alone, so a stamp stands for them all.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files
    registry/call_ids.h registry/call_table.c registry/feature_ids.h registry/feature_table.c
    gl/gl_functions.h dispatch/entry_points.c window/egl_functions.h replay/call_through.h
    driver/egl_procs.c
    drop_in_egl.c drop_in_gl.c drop_in_gles.c)
list(TRANSFORM generated_files PREPEND ${generated}/)
add_custom_command(OUTPUT ${generated}/stamp BYPRODUCTS ${generated_files} VERBATIM
    DEPENDS registry/generate.py registry/registry.py ${KHRONOS_GL_XML}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/registry/generate.py
            ${KHRONOS_GL_XML} ${EGL_INCLUDE_DIR}/EGL ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp)

# add_driver_layer(NAME [DEPENDS library...] [LIBRARIES library...])
# The C files below the folder NAME, and those generated for it, as a target on top of the layer
# that was added last. The layers above see DEPENDS too. No layer has this folder on its include
# path: each has a folder with one link, NAME, so "gl/context.h" is found only from gl upwards.
set(layers)
function(add_driver_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;LIBRARIES")
    set(target fakegl_layer_${name})
    set(view ${CMAKE_CURRENT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${view} ${generated}/${name})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)

    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
    file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${name}/*.glsl)
    list(FILTER generated_files INCLUDE REGEX "/generated/${name}/[^/]+$")
    add_library(${target} OBJECT ${sources} ${generated_files})
    target_include_directories(${target} PUBLIC ${view} ${generated}/${name} include)
    target_link_libraries(${target} PUBLIC ${layers} ${arg_DEPENDS} PRIVATE ${arg_LIBRARIES})
    assay_embed(${target} ${texts})
    set(layers ${layers} ${target} PARENT_SCOPE)
endfunction()

# Bottom up; docs/driver-internals.md says what each is for.
add_driver_layer(registry DEPENDS assay_base LIBRARIES PkgConfig::xxhash)
add_driver_layer(record LIBRARIES Threads::Threads PkgConfig::xxhash PkgConfig::dw)
add_driver_layer(profile DEPENDS raster)
add_driver_layer(glsl LIBRARIES Threads::Threads m PkgConfig::xxhash)
add_driver_layer(gl)
add_driver_layer(observe DEPENDS assay_formats LIBRARIES PkgConfig::xxhash PkgConfig::zstd)
add_driver_layer(dispatch)
add_driver_layer(window LIBRARIES ${CMAKE_DL_LIBS})
add_driver_layer(replay LIBRARIES PkgConfig::xxhash PkgConfig::zstd)
add_driver_layer(driver LIBRARIES ${CMAKE_DL_LIBS})
assay_generate(fakegl_layer_registry ${generated}/stamp)

# The whole driver: static for tests and benchmarks, and shared for everyone else.
add_library(fakegl STATIC)
target_link_libraries(fakegl PUBLIC raster assay_formats PRIVATE ${layers})
target_include_directories(fakegl PUBLIC include)
set_target_properties(fakegl PROPERTIES LINKER_LANGUAGE C LAYERS "${layers}")
install(DIRECTORY include/ TYPE INCLUDE)

assay_add_shared(fakegl_shared FILE assay-fakegl EXPORTS fakegl_ LAYERS ${layers})
target_include_directories(fakegl_shared INTERFACE # fakegl/trace.h has texels
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/formats/include>)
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

# It is preloaded, so it must not bring a sanitizer's runtime in ahead of the program's.
add_run_library(fakegl_exit assay-exit assay/run exit.c)
set_property(TARGET fakegl_exit PROPERTY LINK_OPTIONS)
target_link_libraries(fakegl_exit PRIVATE ${CMAKE_DL_LIBS})

# libglvnd splits libGL in two, under these names.
foreach(name libGLX.so.0 libOpenGL.so.0)
    add_custom_command(TARGET fakegl_gl POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink libGL.so.1 ${ASSAY_DROP_IN_DIR}/run/${name})
    install(FILES ${ASSAY_DROP_IN_DIR}/run/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/assay/run)
endforeach()

add_subdirectory(clock)
