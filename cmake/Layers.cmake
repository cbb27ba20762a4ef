# How a folder becomes a layer, and layers become shared libraries.

# Builds every generated source and header, which is all that clang-tidy needs.
add_custom_target(assay_generated)

# assay_generate(TARGET FILE...)
# Declares outputs of custom commands that TARGET's sources include.
function(assay_generate target)
    string(MD5 id "${ARGN}")
    string(SUBSTRING ${id} 0 8 id)
    add_custom_target(${target}_generated_${id} DEPENDS ${ARGN})
    add_dependencies(${target} ${target}_generated_${id})
    add_dependencies(assay_generated ${target}_generated_${id})
endfunction()

# assay_embed(TARGET FILE...)
# After this, `#include "sprite.vert.h"` defines `static const char sprite_vert[]`, ended by NUL.
function(assay_embed target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Embed.cmake)
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file)
        cmake_path(GET file FILENAME name)
        add_custom_command(OUTPUT ${folder}/${name}.h DEPENDS ${file} ${script} VERBATIM
            COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${folder}/${name}.h -P ${script})
        list(APPEND headers ${folder}/${name}.h)
    endforeach()
    if(headers)
        assay_generate(${target} ${headers})
        target_include_directories(${target} PRIVATE ${folder})
    endif()
endfunction()

# assay_add_kernels(TARGET FILE...)
# Compiles each file once per instruction set; see base/lanes.h.
function(assay_add_kernels target)
    foreach(kernel IN LISTS ARGN)
        file(RELATIVE_PATH kernel ${CMAKE_CURRENT_SOURCE_DIR} ${kernel})
        foreach(isa IN LISTS ASSAY_ISAS)
            string(TOUPPER ${isa} upper)
            string(REGEX REPLACE "\\.c$" ".${isa}.c" source
                   ${CMAKE_CURRENT_BINARY_DIR}/kernels/${kernel})
            file(CONFIGURE OUTPUT ${source} CONTENT
                 "#define ASSAY_KERNEL_${upper} 1\n#include \"${kernel}\" // NOLINT\n")
            set_source_files_properties(${source} PROPERTIES
                                        COMPILE_OPTIONS "${ASSAY_FLAGS_${isa}}")
            target_sources(${target} PRIVATE ${source})
        endforeach()
    endforeach()
endfunction()

# assay_add_layer(NAME [DEPENDS layer...] [LIBRARIES library...])
# A static library of the C files below the current folder, with its kernels and embedded text.
#   include/   seen by the layers above, and installed
#   internal/  seen by the layers above
#   the rest   private, included by its path from the folder
function(assay_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;LIBRARIES")
    set(here ${CMAKE_CURRENT_SOURCE_DIR})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    file(GLOB_RECURSE texts CONFIGURE_DEPENDS *.glsl *.vert *.frag *.html *.css *.js)
    set(kernels ${sources})
    list(FILTER kernels INCLUDE REGEX "\\.kernel\\.c$")
    list(FILTER sources EXCLUDE REGEX "\\.kernel\\.c$")

    add_library(${name} STATIC ${sources})
    target_include_directories(${name} PUBLIC ${here}/include ${here}/internal PRIVATE ${here})
    target_link_libraries(${name} PUBLIC ${arg_DEPENDS} PRIVATE ${arg_LIBRARIES})
    assay_add_kernels(${name} ${kernels})
    assay_embed(${name} ${texts})
    if(IS_DIRECTORY ${here}/include)
        install(DIRECTORY include/ TYPE INCLUDE)
    endif()
endfunction()

# assay_add_shared(NAME FILE stem EXPORTS prefix LAYERS layer... [DEPENDS shared...] [ALIAS name])
# The installed library lib<stem>.so: all of LAYERS, exporting the ASSAY_API names that start with
# EXPORTS. Users link it as Assay::<ALIAS>, and see only installed headers.
function(assay_add_shared name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FILE;EXPORTS;ALIAS" "LAYERS;DEPENDS")
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    file(CONFIGURE OUTPUT ${script} CONTENT "{ global: ${arg_EXPORTS}*; local: *; };\n")
    if(NOT arg_ALIAS)
        string(REGEX REPLACE "^assay-" "" arg_ALIAS ${arg_FILE})
    endif()

    add_library(${name} SHARED)
    add_library(Assay::${arg_ALIAS} ALIAS ${name})
    foreach(layer IN LISTS arg_LAYERS)
        target_sources(${name} PRIVATE $<TARGET_OBJECTS:${layer}>)
        target_include_directories(${name} INTERFACE
            $<BUILD_INTERFACE:$<TARGET_PROPERTY:${layer},SOURCE_DIR>/include>)
    endforeach()
    target_include_directories(${name} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/base/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${name} PUBLIC ${arg_DEPENDS} PRIVATE ${arg_LAYERS})
    target_compile_options(${name} INTERFACE -ffp-contract=off) # for the headers' inline math
    target_link_options(${name} PRIVATE LINKER:--version-script=${script})
    set_target_properties(${name} PROPERTIES
        OUTPUT_NAME ${arg_FILE} EXPORT_NAME ${arg_ALIAS} LINKER_LANGUAGE C
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
        LIBRARY_OUTPUT_DIRECTORY ${ASSAY_LIB_DIR})
    install(TARGETS ${name} EXPORT AssayTargets)
    set_property(GLOBAL APPEND PROPERTY ASSAY_SHARED_LIBRARIES ${name})
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt of its own.
macro(assay_add_subfolders)
    file(GLOB subfolders CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(subfolder IN LISTS subfolders)
        cmake_path(GET subfolder PARENT_PATH subfolder)
        add_subdirectory(${subfolder})
    endforeach()
endmacro()

# assay_add_extension(NAME [LIBRARIES library...])
# An extension that is built as an outsider's would be: it sees the installed headers alone. The
# static library assay_<NAME> is for tests; users get libassay-<NAME>.so.
function(assay_add_extension name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
    assay_add_layer(assay_${name} LIBRARIES m ${arg_LIBRARIES})
    target_include_directories(assay_${name} PRIVATE
                               $<TARGET_PROPERTY:assay_shared,INTERFACE_INCLUDE_DIRECTORIES>)
    assay_add_shared(assay_${name}_shared FILE assay-${name} EXPORTS assay_ LAYERS assay_${name}
                     DEPENDS assay_shared)
endfunction()
