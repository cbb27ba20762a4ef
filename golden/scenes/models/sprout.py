#!/usr/bin/env python3
"""Writes sprout.gltf: a potted lamp-flower that uses each feature of the model renderer once.

The pot is rigid, textured and flat-shaded; the stem is skinned and has vertex colours; the leaves
are alpha-masked and double-sided; the glass is translucent around an unlit filament. The first
clip has linear, cubic and step tracks.
"""

import base64
import json
import math
import pathlib
import struct
import zlib

STEM_BONES, BONE_LENGTH, POT_HEIGHT = 4, 0.35, 0.5
FLOAT, UNSIGNED_BYTE, UNSIGNED_SHORT = 5126, 5121, 5123
binary = bytearray()
gltf = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "meshes": []}


def add(kind, item):
    gltf.setdefault(kind, []).append(item)
    return len(gltf[kind]) - 1


def view(data):
    binary.extend(bytes(-len(binary) % 4))
    index = add("bufferViews", {"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
    binary.extend(data)
    return index


def accessor(rows, component=FLOAT, **more):
    code = {FLOAT: "f", UNSIGNED_BYTE: "B", UNSIGNED_SHORT: "H"}[component]
    width = len(rows[0])
    data = b"".join(struct.pack(f"<{width}{code}", *row) for row in rows)
    columns = list(zip(*struct.iter_unpack(f"<{width}{code}", data)))
    return add("accessors", {
        "bufferView": view(data), "componentType": component, "count": len(rows),
        "type": {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}"),
        "min": [min(column) for column in columns], "max": [max(column) for column in columns],
        **more})


def texture(size, texel):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    rows = b"".join(b"\0" + b"".join(bytes(texel((x + 0.5) / size, (y + 0.5) / size))
                                     for x in range(size)) for y in range(size))
    png = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", size, size, 8, 6, 0, 0, 0))
           + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))
    image = add("images", {"bufferView": view(png), "mimeType": "image/png"})
    return {"baseColorTexture": {"index": add("textures", {"source": image})}}


def lathe(profile, sides, smooth=True, **per_ring):
    """Turns (radius, height) points about y. Each of per_ring gives an attribute by height."""
    rings = [(ring, side) for ring in range(len(profile)) for side in range(sides + 1)]

    def around(side, radius, height):
        angle = 2 * math.pi * side / sides
        return radius * math.sin(angle), height, radius * math.cos(angle)

    def normal(ring, side):
        (r0, y0), (r1, y1) = profile[max(ring - 1, 0)], profile[min(ring + 1, len(profile) - 1)]
        length = math.hypot(y1 - y0, r1 - r0)
        return around(side, (y1 - y0) / length, (r0 - r1) / length)

    attributes = {"POSITION": accessor([around(side, *profile[ring]) for ring, side in rings])}
    if smooth:
        attributes["NORMAL"] = accessor([normal(*each) for each in rings])
    else:
        attributes["TEXCOORD_0"] = accessor([(2 * side / sides, profile[ring][1] / POT_HEIGHT)
                                             for ring, side in rings])
    for name, (component, value) in per_ring.items():
        attributes[name] = accessor([value(profile[ring][1]) for ring, _ in rings], component)
    corners = [(ring * (sides + 1) + side + step,) for ring, side in rings
               if side < sides and ring + 1 < len(profile)
               for step in (0, 1, sides + 2, 0, sides + 2, sides + 1)]
    return {"attributes": attributes, "indices": accessor(corners, UNSIGNED_SHORT)}


def mesh(primitive, pbr, **material):
    index = add("materials", {"pbrMetallicRoughness": pbr, **material})
    return add("meshes", {"primitives": [{**primitive, "material": index}]})


def ball(radius):
    return lathe([(radius * math.sin(math.pi * ring / 8), -radius * math.cos(math.pi * ring / 8))
                  for ring in range(9)], 12)


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [round(math.sin(half) * (axis == each), 6) for each in "xyz"] + [round(math.cos(half), 6)]


def along_stem(height):
    place = min(max((height - POT_HEIGHT) / BONE_LENGTH - 0.5, 0), STEM_BONES - 1)
    return min(int(place), STEM_BONES - 2), place - min(int(place), STEM_BONES - 2)


def pot_texel(u, v):
    return (245, 225, 180, 255) if abs(v - 0.3 - abs(u * 2 % 1 - 0.5) * 0.6) < 0.12 else (200, 95, 60, 255)


def leaf_texel(u, v):
    shade = round(190 - 110 * abs(v - 0.5))
    inside = 0.45 * math.sin(math.pi * u) - abs(v - 0.5)
    return 60, shade, 70, min(max(round(128 + inside * 900), 0), 255)


pot = mesh(lathe([(0, 0), (0.3, 0), (0.45, POT_HEIGHT), (0, POT_HEIGHT - 0.02)], 8, smooth=False),
           texture(16, pot_texel))
stem = mesh(lathe([(0.08 - 0.004 * ring, POT_HEIGHT - 0.05 + ring * 0.18) for ring in range(9)], 8,
                  COLOR_0=(FLOAT, lambda y: (0.04 + 0.2 * (y - 0.45), 0.3 + 0.25 * y, 0.05)),
                  JOINTS_0=(UNSIGNED_BYTE, lambda y: (along_stem(y)[0], along_stem(y)[0] + 1, 0, 0)),
                  WEIGHTS_0=(FLOAT, lambda y: (1 - along_stem(y)[1], along_stem(y)[1], 0, 0))), {})
leaf = mesh({"mode": 5, "attributes": {
    "POSITION": accessor([(0, 0.2, -0.1), (0, -0.2, 0.1), (0.8, 0.2, -0.1), (0.8, -0.2, 0.1)]),
    "TEXCOORD_0": accessor([(0, 0), (0, 1), (1, 0), (1, 1)])}},
    texture(16, leaf_texel), alphaMode="MASK", doubleSided=True)
glass = mesh(ball(0.33), {"baseColorFactor": [0.3, 0.65, 1, 0.45]}, alphaMode="BLEND")
filament = mesh(ball(0.12), {"baseColorFactor": [1, 0.75, 0.1, 1]},
                extensions={"KHR_materials_unlit": {}})

gltf["nodes"] = [
    {"name": "stem0", "translation": [0, POT_HEIGHT, 0], "children": [1]},
    {"name": "stem1", "translation": [0, BONE_LENGTH, 0], "children": [2, 4]},
    {"name": "stem2", "translation": [0, BONE_LENGTH, 0], "children": [3, 5]},
    {"name": "stem3", "translation": [0, BONE_LENGTH, 0], "children": [6]},
    {"name": "right leaf", "mesh": leaf, "rotation": turn("z", 25)},
    {"name": "left leaf", "mesh": leaf, "rotation": turn("z", -30), "scale": [-0.9, 0.9, 0.9]},
    {"name": "glass", "mesh": glass, "translation": [0, BONE_LENGTH + 0.15, 0], "children": [7]},
    {"name": "filament", "mesh": filament},
    {"name": "pot", "mesh": pot, "children": [0]},
    {"name": "stem", "mesh": stem, "skin": 0},
]
gltf["scenes"] = [{"nodes": [8, 9]}]
gltf["extensionsUsed"] = ["KHR_materials_unlit"]
add("skins", {"joints": list(range(STEM_BONES)), "inverseBindMatrices": accessor(
    [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -POT_HEIGHT - bone * BONE_LENGTH, 0, 1)
     for bone in range(STEM_BONES)])})


def clip(name, *tracks):
    add("animations", {
        "name": name,
        "samplers": [{"interpolation": kind, "input": accessor([(time,) for time in times]),
                      "output": accessor(values)} for _, _, kind, times, values in tracks],
        "channels": [{"sampler": index, "target": {"node": node, "path": path}}
                     for index, (node, path, *_) in enumerate(tracks)]})


STILL, SWAY = (0, 0, 0, 0), (0, 0.5, 1.5, 2)
clip("sway",
     (1, "rotation", "LINEAR", SWAY, [turn("z", degrees) for degrees in (0, 22, -22, 0)]),
     (2, "rotation", "CUBICSPLINE", SWAY,
      [each for degrees in (0, 25, -25, 0) for each in (STILL, turn("z", degrees), STILL)]),
     (3, "rotation", "LINEAR", SWAY, [turn("x", degrees) for degrees in (0, 30, -15, 0)]),
     (7, "scale", "STEP", (0, 1, 2), [(1, 1, 1), (1.8, 1.8, 1.8), (1, 1, 1)]))
clip("bow", *[(bone, "rotation", "LINEAR", (0, 1), [turn("z", 0), turn("z", -40)]) for bone in (1, 2, 3)])

gltf["buffers"] = [{"byteLength": len(binary),
                    "uri": "data:application/octet-stream;base64," + base64.b64encode(binary).decode()}]
pathlib.Path(__file__).with_suffix(".gltf").write_text(json.dumps(gltf, separators=(",", ":")) + "\n")
