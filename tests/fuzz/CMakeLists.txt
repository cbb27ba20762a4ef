assay_add_fuzzer(calls_fuzz LIBRARIES fakegl fakegl_sequences_helpers)
assay_add_fuzzer(trace_fuzz LIBRARIES fakegl fakegl_replay_helpers fakegl_sequences_helpers)

# What the fuzzers of files share. These are object files, since libFuzzer refers to them weakly.
add_library(fuzz_files OBJECT confine.c mutate.c)
target_link_libraries(fuzz_files PUBLIC test_support PkgConfig::jansson)
target_link_options(fuzz_files INTERFACE LINKER:--wrap=assay_path_beside)
add_library(fuzz_play STATIC play.c)
target_link_libraries(fuzz_play PUBLIC test_static_engine)

set(cases ${PROJECT_SOURCE_DIR}/golden/scenes)
file(GLOB scenes CONFIGURE_DEPENDS ${cases}/*/*.expected.json ${cases}/*.expected.json)
list(TRANSFORM scenes REPLACE "\\.expected\\.json$" .json)
file(GLOB models CONFIGURE_DEPENDS seeds/*.gltf seeds/*.glb ${cases}/*/*.gltf)
file(GLOB maps CONFIGURE_DEPENDS seeds/*.tmx seeds/*.tmj)
assay_add_fuzzer(scene_fuzz LIBRARIES fuzz_play fuzz_files SEEDS ${scenes})
assay_add_fuzzer(gltf_fuzz LIBRARIES fuzz_play fuzz_files SEEDS ${models})
assay_add_fuzzer(tiled_fuzz LIBRARIES fuzz_play fuzz_files SEEDS ${maps})

set(art ${cases}/drawables/assets)
assay_add_fuzzer(sheet_fuzz LIBRARIES assay_app assay_conformance fakegl fuzz_files
                 SEEDS ${art}/coin.sheet.json ${art}/hero.sheet.json)
assay_add_fuzzer(bmfont_fuzz LIBRARIES assay_app assay_conformance fakegl
                 SEEDS ${art}/pixel.fnt ${art}/pixel.xml.fnt ${art}/pixel.binary.fnt ${art}/round.otf
                       ${art}/field.fnt ${art}/paints.ttf ${art}/strikes.ttf ${art}/sbix.ttf
                       ${art}/weights.ttf)
assay_add_fuzzer(path_fuzz LIBRARIES assay_drawables SEEDS seeds/path.txt)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/fakegl/glsl/seeds/*)
assay_add_fuzzer(shader_fuzz LIBRARIES fakegl SEEDS ${shaders})
