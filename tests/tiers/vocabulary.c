// To bring a drawable or an edit into the model test, add its line here.
#include "vocabulary.h"

#include <stddef.h>

const grammar_rule vocabulary_rules[] = {
    {"file",
     "{'version': 1, 'size': [56, 40], 'clear': '#', "
     " 'options': {'row_patches': (true|true|true|false)},"
     " 'textures': {'t0': $image, 't1': $image, 't2': $image, 't3': $image,"
     "  'screen': {'target': true, 'size': [24, 16]},"
     "  'lut': {'pattern': 'gradient', 'size': [4, 2], 'colors': ['#', '#', '#']}},"
     " 'materials': {"
     "  'dye': {'fragment_file': '$source/tests/tiers/dye.frag', 'uniforms': {'u_dye': '#'}},"
     "  'slide': {$slide, 'padding': 4}, 'unbounded': {$slide},"
     "  'shadow': {'fragment_file': '$source/tests/tiers/shadow.frag', 'padding': 3,"
     "             'uniforms': {'u_offset': [2, 3]}}},"
     " 'views': ([$screen_view, $studio_view]|[$studio_view, $screen_view])}"},
    {"slide", "'vertex_file': '$source/tests/tiers/slide.vert', 'uniforms': {'u_slide': [3, -4]}"},
    {"screen_view", "{'id': 'v0', 'depth': true}"},
    {"studio_view", "{'id': 'studio', 'root': 'n1', 'target': 'screen', 'zoom': 0.5}"},

    {"image",
     "{'pattern': '(checker|disc|gradient)', 'size': [<4 14>, <4 14>], 'cell': <1 3>,"
     " 'colors': ['#', '#'], 'filter': '(linear|nearest)', 'mipmaps': (false|false|true)}"},
    {"texture", "'t<0 3>'"},
    {"flag", "(true|false)"},
    {"place", "($near|$near|$near|[<-8.0 40>, <-8.0 28>]|[<-8 40>, <-8 28>]|[<-50 90>, <-40 70>])"},
    {"near", "([<-4 16>, <-4 12>]|[<-4.0 16>, <-4.0 12>])"},
    {"point", "[<-12 30>, <-12 30>]"},
    {"rect", "[<-12.0 6>, <-12 6>, <8 50>, <8.0 40>]"},
    {"scale", "(1|[-1, 1]|<0.5 1.5>|[<0.5 1.5>, <-1.5 1.5>])"},
    {"angle", "(0|0|90|<-180.0 180>)"},
    {"pose", "{'position': $place(||, 'tint': '#'|, 'rotation': $angle|, 'scale': $scale)}"},
    {"batching_blend", "'(normal|add|subtract|multiply|screen)'"},
    {"backdrop_blend", "'(overlay|darken|lighten|color-dodge|color-burn|hard-light|soft-light|"
                       "difference|exclusion|hue|saturation|color|luminosity)'"},
    {"filter", "({'type': 'blur', 'sigma': <0.3 2>}|{'type': 'lut', 'lut': 'lut'}|"
               "{'type': 'shader', 'material': 'shadow'}|{'type': 'color-matrix', 'matrix':"
               " [0, 1, 0, 0, 0, 0, 0, 1, 0, <0.0 0.3>, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0]})"},
    {"camera", "('center': $place|'zoom': (1|<0.4 2.5>)|'rotation': $angle)"},
    {"viewport", "'viewport': [<-4 30>, <-4 20>, <12 40>, <10 30>]"},
    {"size", "[<3 30>, <3.0 24>]"},
    {"tiling", "'(repeat|mirror|stretch)'"},
    {"vertices", "'vertices': [$vertex, $vertex, $vertex, $vertex], 'indices': [0, 1, 2, 2, 1, 3]"},
    {"vertex", "{'position': $point, 'uv': [<0.0 1>, <0.0 1>], 'color': '#'}"},
    {"path", "'path': 'M0 0 L<5 20> <-9 9> Q<0 24> <8 24> <-9 9> <8 20>(Z|)'"},
    {"words", "'text': '(|Tier <0 999>|Sphinx of quartz|judge my vow)'"},
    {"symbols", "'text': '(I|O|中|a|u|😀|🟥)(IO|I😀|a🟥|中 uI)'"},
    {"face", "{'file': '$assets/faces.ttc', 'face': <0 1>}"},
    {"assets", "$source/golden/scenes/drawables/assets"},
    {"lighting", "'lighting': '(simple|physical)'"},
    {"dyed", "'material': ('dye'|null)"},
    {NULL},
};

const node_kind node_kinds[] = {
    {"container", "'type': 'container'", .always = true},
    {"retained", "'type': 'retained'", .always = true},
    {"sprite", "'type': 'sprite', 'anchor': (0|0.5)",
     "('frame': [<0 3>, <0 3>, <1 20>, <1 20>]|'anchor': <0.0 1>|$dyed|"
     "'material': '(slide|unbounded)')",
     .textured = true, .always = true},
    // Enough sprites for a source to build its index.
    {"crowd", "'type': '(container|container|retained)', 'children': [{'type': 'sprite', 'grid':"
              " {'count': [26, 21], 'step': 11, 'centered': true, 'jitter': 3,"
              "  'cycle': {'texture': [$texture, $texture], 'scale': [0.4, 0.5, 0.3]}}}]"},
    {"nine-slice", "'type': 'nine_slice', 'border': [1, 2, 1, 1], 'size': $size, 'tiled': $flag",
     "('size': $size|'hollow': $flag|'tiled': $flag|'anchor': <0.0 1>|$dyed)", .textured = true},
    {"repeating", "'type': 'repeating_sprite', 'size': $size, 'tiling_x': $tiling",
     "('size': $size|'offset': $point|'tiling_y': $tiling|'tile_scale': <0.5 2>|$dyed)",
     .textured = true},
    {"mesh", "'type': 'mesh', $vertices", "($vertices|$dyed)", .textured = true},
    {"triangles", "'type': 'triangles', $vertices", "($vertices|$dyed)", .textured = true},
    {"shape", "'type': 'shape', $path, 'fill': '#', 'aliased': $flag",
     "($path|'stroke': '#', 'stroke_width': <0.5 4>|'join': '(miter|round|bevel)'|"
     "'fill_gradient': {'to': [20, <0 9>], 'stops': [{'at': 0, 'color': '#'},"
     " {'at': 1, 'color': '#'}]})"},
    {"animated",
     "'type': 'animated_sprite', 'sheet': '$assets/hero.sheet.json', 'animation': 'walk'",
     "('animation': '(idle|walk)'|'speed': <0.0 2>|'once': $flag|$dyed)"},
    {"video",
     "'type': 'video', 'frame_rate': 6, 'images': ['$assets/whirl-0.png', '$assets/whirl-1.png']",
     "('frame': [0, 0, <4 20>, <4 20>]|'speed': <0.0 2>|'filter': '(linear|nearest)'|$dyed)"},
    {"text", "'type': 'text', 'font': '$assets/(round.ttf|pixel.fnt)', 'size': <7 14>, $words",
     "($words|'size': <6 40>|'width': <10 50>, 'align': '(left|center|right)'|'anchor': <0.0 1>)"},
    {"rich-text",
     "'type': 'text', 'font': '$assets/(field.fnt|weights.ttf)', 'size': <7 14>, $symbols,"
     " 'fallbacks': ['$assets/paints.ttf', '$assets/(strikes|sbix).ttf', $face]",
     "($symbols|'size': <6 40>|'width': <10 50>|'variations': 'SHFT=<0 100>'|"
     "'direction': '(auto|ltr|rtl)'|'letter_spacing': <0.0 3>|$dyed)"},
    {"particles",
     "'type': 'particles', 'seed': <0 99>, 'capacity': 12, 'rate': 20, 'speed': [5, 60],"
     " 'direction': [0, 360], 'size': [0.3, 0.6], 'head_start': (0|0.5)",
     "('rate': <0 40>|'origin': $point|'gravity': $point|$dyed)", .textured = true,
     .has_history = true},
    {"tilemap", "'type': 'tilemap', 'file': '$source/tests/tiers/map.tmj'",
     "('layers': (null|['ground']|['clouds'])|'layer_parallax': $flag|$dyed)", .has_history = true},
    {"oblique-map",
     "'type': 'tilemap', 'file': '$source/tests/tiers/oblique.tmx', 'shapes': $flag,"
     " 'fonts': [{'family': 'Round', 'file': '$assets/round.ttf'}]",
     "('layers': (null|['things'])|'shapes': $flag|$dyed)", .has_history = true},
    {"model",
     "'type': 'model', 'file': '$source/golden/scenes/models/sprout.gltf', 'space': '2d',"
     " 'size': <5 9>, 'rest': $flag",
     "('turn': [0, <0 90>, <0 90>]|'rest': $flag|'clips': [{'index': <0 1>}]|"
     "'springs': [{'bone': 'stem2', 'tail': [0, 0.4, 0]}])",
     .has_history = true},
    // Its glass comes by an edit alone: an effect hides from glass what lies behind the effect.
    {"gems",
     "'type': 'model', 'file': '$source/golden/scenes/models/gems.gltf', 'space': '2d',"
     " 'size': <4 8>, 'rest': $flag, $lighting",
     "($lighting|'lighting': 'physical', 'variant': 'glass'|"
     "'morphs': [{'name': 'tall', 'weight': <0.0 1>}]|"
     "'exposure': <0.5 2>, 'file_lights': $flag|'rest': $flag)",
     .has_history = true},
    {"model-3d",
     "'type': 'model', 'file': '$source/golden/scenes/models/sprout.gltf', 'size': 8, 'rest': true",
     "('offset': [0, 0, <-20 20>]|'max_distance': (0|<30 70>))", .has_history = true},
    {NULL},
};

/// A step that sets keys of the edit's node, or of its view.
#define SET(keys) "{'set': {'$node': {" keys "}}}"
#define VIEW(keys) "{'views': {'$view': {" keys "}}}"

// The cheap ones weigh most, so that recordings live long enough to be patched.
const edit_kind edit_kinds[] = {
    {"move", 24, EDIT_ANY, SET("'position': $place")},
    {"nudge", 16, EDIT_ANY, "{'move': {'$node': [<-6.0 6>, <-6 6>]}}"},
    {"turn", 10, EDIT_ANY, SET("('rotation': $angle|'scale': $scale|'skew': [<-30 30>, 0])")},
    {"scatter", 8, EDIT_ANY, "{'scatter': {'$node': {'share': <0.0 1>, 'distance': <1 30>}}}"},
    {"tint", 12, EDIT_ANY, SET("'tint': '#'")},

    {"add", 4, EDIT_ADD},
    {"remove", 2, EDIT_REMOVE, "{'remove': ['$node']}"},
    {"destroy", 2, EDIT_DESTROY, "{'destroy': ['$node']}"},
    {"reparent", 4, EDIT_REPARENT, "{'reparent': {'$node': '$other'}}"},
    {"insert", 2, EDIT_INSERT, "{'reparent': {'$node': {'before': '$other'}}}"},
    {"hide", 4, EDIT_ANY, SET("'visible': (true|true|false)")},
    {"order", 2, EDIT_ANY, SET("'z': <-2 2>")},
    {"sort", 2, EDIT_ANY, SET("'sort_by_material': (true|true|false)")},

    {"content", 5, EDIT_CONTENT},
    {"retexture", 3, EDIT_TEXTURE, SET("'texture': $texture")},
    {"sample", 3, EDIT_SAMPLE, SET("'texture': 'screen'")},
    {"snap", 3, EDIT_ANY, SET("'snap': '(none|position|geometry)'")},
    {"blend", 2, EDIT_ANY, SET("'blend': $batching_blend")},
    {"tick", 8, EDIT_TICK},

    {"repaint", 2, EDIT_ANY, "{'textures': {$texture: ($image|{'colors': ['#', '#']})}}"},
    {"flip", 2, EDIT_ANY, "{'textures': {($texture|'lut'): {'flip_y': $flag}}}"},
    {"resize-target", 1, EDIT_ANY, "{'textures': {'screen': {'size': [<8 30>, <8 30>]}}}"},
    {"uniform", 3, EDIT_ANY,
     "{'materials': {('dye': {'uniforms': {'u_dye': '#'}}|"
     "'(slide|unbounded)': {'uniforms': {'u_slide': [<-4 4>, <-4 4>]}}|"
     "'shadow': {'uniforms': {'u_offset': [<-3 3>, <-3 3>]}})}}"},

    {"clip", 2, EDIT_ANY, SET("'clip': ($rect|[$point, $point, $point, $point]|null)")},
    {"mask", 2, EDIT_MASK, SET("'mask': '$other', 'mask_texture': null")},
    {"mask-texture", 2, EDIT_UNMASK,
     SET("'mask': null, 'mask_texture': ($texture|null), 'mask_rect': $rect")},
    {"filter", 2, EDIT_ANY, SET("'filters': ([$filter]|[$filter, $filter]|null)")},
    {"cache", 3, EDIT_ANY, SET("'cache': (true|true|false), 'cache_resolution': (1|1|0.5|1.5)")},
    {"opacity", 1, EDIT_ANY, SET("'opacity': (1|<0.3 0.9>)")},
    {"backdrop", 2, EDIT_ANY, SET("'blend': ($backdrop_blend|null)")},
    {"parallax", 2, EDIT_ANY, SET("'parallax': ({'factor': <0.0 1.2>, 'origin': [28, 20]}|null)")},

    {"pan", 12, EDIT_VIEW, "{'pan': {'$view': ([<-2.0 2>, <-2 2>]|[<-12 12>, <-9 9>])}}"},
    {"zoom", 4, EDIT_VIEW, VIEW("$camera")},
    {"perspective", 2, EDIT_VIEW,
     VIEW("'perspective': {'eye': [<0 30>, <0 30>, <30 60>], 'target': [10, 10, 0]}")},
    {"viewport", 1, EDIT_VIEW, VIEW("($viewport|'viewport': null)")},
    {"second-view", 3, EDIT_OPEN, VIEW("$viewport, $camera, 'depth': true")},
    {"other-root", 2, EDIT_OPEN, VIEW("$viewport, 'root': '$node', 'depth': true")},
    {"close-view", 4, EDIT_CLOSE, "{'views': {'$view': null}}"},
    {"resize", 1, EDIT_ANY, "{'size': [<30 64>, <24 48>]}"},

    {"lose-context", 2, EDIT_CUE, "{'lose_context': (true|<1 20>|<1 200>)}"},
    {"skip", 5, EDIT_CUE, "{'skip': true}"},
    {NULL},
};

_Static_assert(sizeof node_kinds <= MAX_KINDS * sizeof *node_kinds &&
                   sizeof edit_kinds <= MAX_KINDS * sizeof *edit_kinds,
               "every kind can be counted");
