assay_add_fuzzer(calls_fuzz LIBRARIES fakegl fakegl_sequences_helpers)

set(art ${PROJECT_SOURCE_DIR}/golden/scenes/drawables/assets)
assay_add_fuzzer(sheet_fuzz LIBRARIES assay_app assay_conformance fakegl
                 SEEDS ${art}/coin.sheet.json ${art}/hero.sheet.json)
assay_add_fuzzer(bmfont_fuzz LIBRARIES assay_app assay_conformance fakegl
                 SEEDS ${art}/pixel.fnt ${art}/pixel.xml.fnt ${art}/pixel.binary.fnt ${art}/round.otf)
assay_add_fuzzer(path_fuzz LIBRARIES assay_drawables SEEDS seeds/path.txt)
