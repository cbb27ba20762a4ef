"""Scenes that put each node type through what the golden scenes leave out.

They are made of real node types, and share nothing with the specimens or the checks.
"""
import json
import pathlib
from typing import Any

Json = dict[str, Any]

TEXTURES = {
    "t0": {"pattern": "checker", "size": [24, 16], "cell": 5, "colors": ["#fc3", "#38f", "#e358"]},
    "t1": {"pattern": "checker", "size": 20, "cell": 3, "colors": ["#fff", "#2c7", "#000"],
           "flip_y": True, "filter": "nearest"},
    "t2": {"pattern": "disc", "size": 16, "colors": ["#f6a", "#0008"], "mipmaps": True},
}
MATERIALS = {"swap": {
    "fragment": ["#include <assay/varyings.glsl>", "uniform sampler2D u_over;", "void main() {",
                 "o_color = (assay_sample(v_slot, v_uv) * v_color).bgra;",
                 "o_color *= texture(u_over, vec2(0.5)); }"],
    "textures": {"u_over": "t2"}}}
CORNERS = [{"position": [-12, -9], "uv": [0, 0], "color": "#f88"},
           {"position": [14, -11], "uv": [1, 0], "color": "#8f88"},
           {"position": [-9, 13], "uv": [0, 1]}, {"position": [12, 10], "uv": [1, 1]}]
STOPS = [{"color": "#fd4"}, {"at": 0.4, "color": "#e358"}, {"at": 1, "color": "#38f"}]
LOOKS: list[Json] = [
    {}, {"tint": "#fa6"}, {"tint": "#8cf9", "rotation": 30}, {"scale": [-1, 1.3]},
    {"blend": "add"}, {"blend": "multiply", "skew": [15, 0]}, {"snap": "position", "scale": 1.1},
    {"snap": "geometry", "scale": 0.83}, {"material": "swap"}, {"material": "swap", "scale": 0.4},
    {"blend": "overlay"}, {"scale": 0.3},
]


def kinds(scenes: pathlib.Path) -> dict[str, list[Json]]:
    """For each workout, nodes to take in turn. "$" stands for the texture."""
    assets = scenes / "drawables/assets"
    sliced = {"texture": "$", "size": [30, 24], "anchor": 0.5}
    return {
        "sprite": [{"type": "sprite", "texture": "$"},
                   {"type": "sprite", "texture": "$", "frame": [2, 3, 11, 9], "anchor": [0.5, 1]}],
        "pieces": [{"type": "nine_slice", "border": [3, 4, 5, 2], **sliced},
                   {"type": "nine_slice", "border": [4, 4, 4, 4], "tiled": True, **sliced},
                   {"type": "repeating_sprite", "tiling_y": "mirror", "offset": [3, 5], **sliced},
                   {"type": "animated_sprite", "sheet": str(assets / "hero.sheet.json")}],
        "triangles": [{"type": "triangles", "vertices": CORNERS[:3], "texture": "$"},
                      {"type": "triangles", "vertices": CORNERS, "indices": [0, 1, 2, 2, 1, 3]}],
        "mesh": [{"type": "mesh", "vertices": CORNERS[:3]},
                 {"type": "mesh", "vertices": CORNERS, "indices": [0, 1, 2, 2, 1, 3],
                  "texture": "$"}],
        "shape": [{"type": "shape", "rect": [-12, -9, 26, 20], "radius": 4, "stroke": "#fff8",
                   "fill_gradient": {"from": [-4, -2], "to": [5, 3], "stops": STOPS,
                                     "spread": spread}} for spread in ("pad", "repeat", "reflect")],
        "text": [{"type": "text", "font": str(assets / font), "text": text, "size": 14}
                 for font, text in [("round.ttf", "AB\nC"), ("pixel.fnt", "HI"),
                                    ("round.ttf", "")]],
        "particles": [{"type": "particles", "texture": "$", "rate": 12, "head_start": 1,
                       "speed": [5, 20], "direction": [0, 360], "spin": [-400, 400],
                       "size": [0.4, 0.8], "frame_count": frames} for frames in (1, 2)],
        "model": [{"type": "model", "file": str(scenes / "models/sprout.gltf"), "space": "2d",
                   "size": 14}],
        "confetti": [{"type": "confetti", "size": [26, 20], "count": 9, "fallen": 45, "seed": 3,
                      "palette": str(scenes.parents[1] / "examples/confetti/party.palette")},
                     {"type": "confetti", "size": [12, 30], "count": 4}],
        "stamp": [{"type": "stamp", "picture": "$", "size": [30, 24], "holes": holes}
                  for holes in (4, 4, 6)],
    }


def workout(nodes: list[Json]) -> Json:
    def group(name: str, kind: str, top: float) -> Json:
        children: list[Json] = []
        for index, look in enumerate(LOOKS):
            node = json.dumps(nodes[index % len(nodes)]).replace('"$"', f'"t{index // 2 % 3}"')
            if kind == "container" or look.get("blend") != "overlay":
                children.append({**json.loads(node), **look, "id": f"{name}{index}",
                                 "position": [20.3 + index % 6 * 22, top + index // 6 * 22]})
            if index % 5 == 2:
                children.append({"type": "shape", "rect": [index * 9, top, 6, 6], "fill": "#fff"})
        return {"type": kind, "id": name, "children": children}

    groups = [group("a", "retained", 16.6), group("b", "container", 60.2)]
    return {
        "version": 1, "size": [150, 100], "clear": "#456",
        "textures": TEXTURES, "materials": MATERIALS,
        "root": {"type": "container", "children": groups},
        "frames": [
            {"repeat": 3},
            {"set": {"a3": {"tint": "#4f8c"}, "a7": {"position": [70.4, 30.7]},
                     "a11": {"rotation": 50}}},
            {"set": {"a": {"rotation": 8, "scale": 0.9, "position": [3.5, 1.25]}}},
            {"view": {"center": [150, 10]}},
            {"view": {"center": [0, 95], "rotation": 10, "zoom": 1.2}},
            {"view": {"center": [75, 50]}, "destroy": ["a1"], "set": {"b": {"cache": True}},
             "repeat": 3},
            {"textures": {"t0": {"colors": ["#f00", "#0ff"]}}},
            {"textures": {"t0": {"size": 28}, "t1": {"flip_y": False}}},
            {"lose_context": True, "repeat": 2},
        ],
    }


def write(folder: pathlib.Path, scenes: pathlib.Path) -> list[pathlib.Path]:
    """Writes a workout for each kind. `scenes` is the folder of the golden scenes."""
    paths = []
    for name, nodes in kinds(scenes).items():
        paths.append(folder / f"{name}-workout.json")
        paths[-1].write_text(json.dumps(workout(nodes)))
    return paths
