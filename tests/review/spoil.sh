# Shell functions for the scripts of spoiled_*.c and faithful_test.c.

# scene STEM X [KEYS]: a dot that moves to X in its second frame, which also has KEYS.
scene() {
    cat > "$1.json" <<END
{"version": 1, "size": [16, 8], "clear": "#000000",
 "textures": {"disc": {"pattern": "disc", "size": 4, "colors": ["#ffffff"]}},
 "root": {"type": "sprite", "id": "dot", "texture": "disc"},
 "frames": [{}, {"set": {"dot": {"position": [$2, 2]}}$3}]}
END
}

# shard I/N NAME [OPTION...]: checks a part of the suite, and reports in out/NAME.
shard() {
    part=$1 name=$2
    shift 2
    assay check s --shard "$part" --report "out/$name" "$@"
}

# fail X: moves the dot of s/a.json, and leaves the failing report of the suite in out/r.
fail() {
    scene s/a "$1"
    if assay check s --report out/r; then false; fi
}

# foreign_png FILE: one grey pixel, as another program would save it.
foreign_png() {
    echo iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg== |
        base64 -d > "$1"
}

# cmake_project: a project that makes a CTest case of each file in s/.
cmake_project() {
    cat > CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(scenes NONE)
enable_testing()
add_executable(Assay::assay IMPORTED)
set_target_properties(Assay::assay PROPERTIES IMPORTED_LOCATION "$(command -v assay)")
include("$source/cmake/AssayScenes.cmake")
file(GLOB scenes s/*.json)
assay_add_scene_tests(SCENES \${scenes})
END
}

# large_frame STEM [NODE]: draws STEM.png, a 720p frame with nothing but the node.
large_frame() {
    cat > "$1.json" <<END
{"version": 1, "size": [1280, 720], "clear": "#202830",
 "textures": {"white": {"pattern": "checker", "size": 1, "colors": ["#ffffff", "#ffffff"]}},
 "root": {"type": "container", "children": [$2]}}
END
    assay render "$1.json" -o "$1.png"
}

# line_of_text: a node whose glyphs fill no 4x4 block, and cover under 0.1% of a large frame.
line_of_text() {
    cat <<END
{"type": "text", "font": "$source/golden/scenes/drawables/assets/round.ttf", "size": 16,
 "letter_spacing": 2, "position": [99, 99], "text": "LOOT 100"}
END
}
