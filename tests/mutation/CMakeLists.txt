# The mutation tool, which measures certification. Its runner is the engine with instrumented copies
# of the renderers' sources, which the linker takes in place of those in the layers. mutate.py
# builds it.
find_program(ASSAY_CLANG clang)
if(ASSAY_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT ASSAY_CLANG)
    return()
endif()

set(examples ${PROJECT_SOURCE_DIR}/examples)
add_executable(mutant_runner EXCLUDE_FROM_ALL
               runner.c ${examples}/confetti/extension.c ${examples}/stamps/extension.c)
foreach(example confetti stamps)
    set_source_files_properties(${examples}/${example}/extension.c PROPERTIES
                                COMPILE_DEFINITIONS assay_module_main=${example}_module)
endforeach()
target_include_directories(mutant_runner PRIVATE .)
target_link_libraries(mutant_runner PRIVATE assay_conformance assay_particles assay_tilemap
                                            assay_gltf fakegl golden PkgConfig::xxhash)
target_link_options(mutant_runner PRIVATE LINKER:--wrap=assay_program_create)

# mutate(RENDERERS TARGET PATTERN...)
# Mutates the files that match, which TARGET builds. RENDERERS, with commas, are those that use them.
set(first_id 1)
macro(mutate renderers target)
    set(patterns ${ARGN})
    list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB paths CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
    foreach(path IN LISTS paths)
        list(APPEND subjects "{\"path\": \"${path}\", \"renderers\": \"${renderers}\"}")
        if(path MATCHES "\\.c$")
            instrument(${path} ${target} ${first_id})
            math(EXPR first_id "${first_id} + 10000")
        endif()
    endforeach()
endmacro()

function(instrument path target first_id)
    set(source ${PROJECT_SOURCE_DIR}/${path})
    set(copy ${CMAKE_CURRENT_BINARY_DIR}/mutants/${path})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET copy PARENT_PATH copy_folder)
    file(MAKE_DIRECTORY ${copy_folder})
    set(includes "${folder};$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
    add_custom_command(OUTPUT ${copy} DEPENDS ${source} c_mutants.py assay_generated
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/c_mutants.py ${source} ${copy}
                ${first_id} ${ASSAY_CLANG} -std=c17 -D_GNU_SOURCE "-I$<JOIN:${includes},;-I>"
        COMMAND_EXPAND_LISTS VERBATIM)
    set_source_files_properties(${copy} PROPERTIES INCLUDE_DIRECTORIES "${includes}"
                                                   COMPILE_OPTIONS "-w;-O1")
    target_sources(mutant_runner PRIVATE ${copy})
endfunction()

mutate(sprite assay_render src/render/sprite/*)
mutate(triangles assay_canvas src/canvas/triangles.c)
mutate(triangles,mesh assay_canvas src/canvas/triangles.vert)
mutate(mesh assay_drawables src/drawables/mesh_sprite.c)
mutate(pieces assay_drawables src/drawables/pieces/renderer.c src/drawables/pieces/sliced.c
       src/drawables/pieces/animated_sprite.c src/drawables/pieces/*.vert)
mutate(shape assay_drawables src/drawables/shape/renderer.c src/drawables/shape/*.vert
       src/drawables/shape/*.frag)
mutate(text assay_drawables src/drawables/text/renderer.c src/drawables/text/*.vert)
mutate(text,shape assay_drawables src/drawables/common/own_rows.c)
mutate(particles assay_particles src/extensions/particles/renderer.c src/extensions/particles/*.vert)
mutate(tiles assay_tilemap src/extensions/tilemap/chunk.c src/extensions/tilemap/*.vert)
mutate(model assay_model_render src/model/render/renderer.c src/model/render/part.c
       src/model/render/*.vert src/model/render/*.frag src/model/render/*.glsl)
mutate(confetti confetti examples/confetti/renderer.c)
mutate(stamp stamps examples/stamps/bundle.c examples/stamps/renderer.c)

list(JOIN subjects ",\n" subjects)
file(CONFIGURE OUTPUT subjects.json CONTENT "[${subjects}]\n")

# So small a share is too coarse for the 98% of a large one: each mutant is 0.7%.
add_test(NAME mutation_slow_test
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/mutate.py ${PROJECT_BINARY_DIR}
                 --count 250 --seed 1 --least 96)
set_tests_properties(mutation_slow_test PROPERTIES LABELS slow RUN_SERIAL ON)
