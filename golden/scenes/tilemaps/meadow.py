#!/usr/bin/env python3
"""Paints meadow.png, and writes the tileset meadow.tsx and the map meadow.tmx that use it.

Water and path are corner tiles: a tile's index says which of its four corners lie inside, and its
shore is a contour between them. Each water tile is an animation of FRAMES frames.
"""

import math
import pathlib
import struct
import zlib

TILE, COLUMNS, FRAMES, WIDTH, HEIGHT = 16, 16, 3, 40, 23
CLEAR, SHADOW = (0, 0, 0, 0), (16, 48, 40, 70)
FLIP_X = 0x80000000
tiles = []


def colors(*codes):
    return [(*bytes.fromhex(code), 255) for code in codes]


GRASS = colors("5a9e47", "69b04f", "7cc259")
LEAVES = colors("1d4a35", "2a6b3f", "3b8a45", "58a94d", "86c95b")
WATER = colors("3478b8", "3f8fcb", "62b3df", "d9f3f7")
EARTH = colors("8f6b42", "c9a468", "dcbc7e", "ead29a")
WOOD = colors("4a2f24", "7a4e31", "a8743f", "cf9d5c")
STONE = colors("474c60", "6f768b", "9aa2b2", "c5cbd3")
ROOF = colors("6b2a2e", "a5403a", "c75b45", "e07e55")


def noise(*keys):
    """A number from 0 up to 1 that depends on the integers alone."""
    state = 0
    for key in keys:
        state = (state + key + 0x9E3779B9) * 0x85EBCA6B % 2**32
        state = (state ^ state >> 15) * 0xC2B2AE35 % 2**32
        state ^= state >> 13
    return state / 2**32


def paint(texel, across=1, down=1):
    """Cuts a picture into new tiles, and returns rows of their global ids."""
    first = len(tiles) + 1
    tiles.extend([[texel(left + x, top + y) for x in range(TILE)] for y in range(TILE)]
                 for top in range(0, down * TILE, TILE) for left in range(0, across * TILE, TILE))
    return [[first + row * across + column for column in range(across)] for row in range(down)]


def depth(corners, x, y):
    """How far inside a corner tile's shore a texel lies; the ripple repeats with the tiles."""
    u, v = (x + 0.5) / TILE, (y + 0.5) / TILE
    weights = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    ripple = 0.035 * (math.sin(2 * math.pi * (u + v)) + math.sin(2 * math.pi * (2 * u - v)))
    return sum(weight for bit, weight in enumerate(weights) if corners >> bit & 1) + ripple - 0.4


def water(corners, frame):
    def texel(x, y):
        inside = depth(corners, x, y)
        glints = noise((x + frame) % TILE // 4, y, 3) < 0.05
        bands = [(-0.14, CLEAR), (-0.07, GRASS[0]), (0.04, EARTH[2]), (0.1, EARTH[0]),
                 (0.15 + 0.03 * frame, WATER[3]), (0.33, WATER[2])]
        return next((color for limit, color in bands if inside < limit), WATER[1 + glints])
    return texel


def path(corners):
    def texel(x, y):
        inside, grain = depth(corners, x, y) + 0.1 * noise(x, y, 4), noise(x, y, 5)
        bands = [(0, CLEAR), (0.07, GRASS[0]), (0.2, EARTH[1])]
        return next((color for limit, color in bands if inside < limit),
                    EARTH[1 if grain < 0.04 else 3 if grain > 0.95 else 2])
    return texel


def grass(tufts):
    spots = [(2 + int(noise(tufts, at) * 12), 2 + int(noise(at, tufts, 1) * 12)) for at in range(tufts)]

    def texel(x, y):
        for at, (left, top) in enumerate(spots):
            if (abs(x - left), y - top) in ((0, 0), (1, -1), (1, -2)):
                return GRASS[at % 2 * 2]
        return GRASS[1]
    return texel


def flowers(petal):
    def texel(x, y):
        for left, top in (3, 4), (11, 6), (6, 11):
            reach = abs(x - left) + abs(y - top)
            if reach <= 1 or (x, y) == (left, top + 2):
                return colors("f7c948", petal, "3b8a45")[reach]
        return CLEAR
    return texel


def shadow(x, y, left, top, width, height):
    return SHADOW if math.hypot((x - left) / width, (y - top) / height) < 1 else CLEAR


def lumps(balls, shades, x, y):
    """Outlined balls lit from the top left, the first in front; None beside them."""
    for left, top, radius in balls:
        if math.hypot(x - left, y - top) < radius - 1:
            light = 0.55 - (x - left + 1.6 * (y - top)) / radius * 0.26 + 0.2 * (noise(x // 2, y // 2) - 0.5)
            return shades[1 + min(max(int(light * (len(shades) - 1)), 0), len(shades) - 2)]
    return shades[0] if any(math.hypot(x - left, y - top) < radius for left, top, radius in balls) else None


def tree(x, y):
    crown = lumps([(15.5, 10, 9.5), (8.5, 19, 8.5), (22.5, 19, 8.5), (15.5, 25, 10)], LEAVES, x, y)
    half = 3 + (y > 40)
    if not crown and 30 < y < 44 and abs(x - 15.5) < half:
        return WOOD[0 if abs(x - 15.5) > half - 1 or y in (35, 36, 43) else 1 + (x < 16)]
    return crown or shadow(x, y, 16, 42, 13, 5)


def cottage(x, y):
    inset = max(0, (30 - y) // 5)
    if 4 <= y < 34 and 1 + inset <= x < 63 - inset:
        if y in (4, 33) or x in (1 + inset, 62 - inset):
            return ROOF[0]
        return ROOF[1 if y % 5 == 2 or (x + y // 5 * 4) % 8 == 0 else 3 if y % 5 == 3 else 2]
    if not (34 <= y < 60 and 5 <= x < 59):
        return SHADOW if 40 <= y < 63 and 7 <= x < 62 else CLEAR
    if 26 <= x < 38 and y >= 42:
        return WOOD[0 if x in (26, 37) or y == 42 else 3 if (x, y) == (35, 52) else 1 + (x % 3 > 0)]
    if 41 <= y < 52 and abs(abs(x - 31.5) - 15.5) < 6:
        return WOOD[1] if y in (41, 46, 51) or abs(x - 31.5) in (10.5, 15.5, 20.5) else WATER[2 + (y < 44)]
    if y >= 56:
        return STONE[0 if y == 59 else 1 + (x % 6 > 0)]
    return WOOD[1] if x in (5, 6, 57, 58) else EARTH[1] if y < 37 else colors("f3e6c8")[0]


def fence(x, y):
    if 6 <= x < 10 and 2 <= y < 14:
        return WOOD[0 if x == 9 or y == 13 else 3 if y == 2 else 2]
    return WOOD[2] if y in (5, 9) else WOOD[1] if y in (6, 10) else SHADOW if y in (13, 14) else CLEAR


def lily(x, y):
    if abs(x - 6) + abs(y - 6) < 2:
        return colors("f9b5d0")[0]
    return CLEAR if x > 8 and abs(y - 8) < (x - 8) / 2 else lumps([(8, 8, 5.5)], LEAVES[1:], x, round(y * 1.3 - 2.4)) or CLEAR


waters = [[paint(water(corners, frame))[0][0] for corners in range(16)] for frame in range(FRAMES)]
paths = [paint(path(corners))[0][0] for corners in range(16)]
grasses = [paint(grass(tufts))[0][0] for tufts in range(4)]
blooms = [paint(flowers(petal)) for petal in ("ffffff", "f58fb0", "9db8ff")]
BUSH = paint(lambda x, y: lumps([(7.5, 6, 5.5), (4.5, 9, 4.5), (11, 9, 4.5)], LEAVES, x, y) or shadow(x, y, 8, 12, 8, 3.5))
ROCK = paint(lambda x, y: y < 13 and lumps([(7, 9, 5.5), (11.5, 11, 3.5)], STONE, x, y) or shadow(x, y, 8, 12, 7.5, 3))
FENCE, LILY, TREE, COTTAGE = paint(fence), paint(lily), paint(tree, 2, 3), paint(cottage, 4, 4)


def in_pond(x, y):
    return min(math.hypot((x - 31) / 5.6, (y - 17) / 3.3), math.hypot((x - 35) / 3.6, (y - 15) / 2.8)) < 1


def on_path(x, y):
    road = 12 - 3 * math.sin((x - 6) / 30 * math.pi / 2) + math.sin(x / 4)
    return abs(y - road) < 1.05 or (x == 8 and 7 <= y < road)


def corners_of(inside, x, y):
    return sum(inside(x + bit % 2, y + bit // 2) << bit for bit in range(4))


layers = {name: {} for name in ("grass", "path", "water", "plants", "things")}
CELLS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]


def stamp(layer, picture, left, top):
    for y, row in enumerate(picture):
        for x, tile in enumerate(row):
            layers[layer][left + x, top + y] = tile


stamp("things", COTTAGE, 6, 3)
for spot in [(0, 0), (2, -1), (1, 4), (4, 0), (12, 0), (14, -1), (17, 1), (23, -1), (27, 0), (30, -1), (32, 2),
             (34, -1), (36, 1), (38, -1), (38, 4), (0, 16), (2, 18), (0, 20), (5, 20), (21, 19), (38, 19)]:
    stamp("things", TREE, *spot)
for x in (3, 4, 5, 6, 10, 11, 12, 13, 14):
    stamp("things", FENCE, x, 8)
for spot in (28, 17), (30, 18), (35, 14):
    stamp("things", LILY, *spot)
for x, y in CELLS:
    layers["grass"][x, y] = grasses[int(noise(x, y, 6) * 4)]
    road, pond, luck = corners_of(on_path, x, y), corners_of(in_pond, x, y), noise(x, y, 7)
    if road or pond:
        layers["water" if pond else "path"][x, y] = waters[0][pond] if pond else paths[road]
    elif (x, y) not in layers["things"] and luck < 0.1:
        picture = ROCK if luck < 0.008 else BUSH if luck < 0.025 else blooms[(x // 7 + y // 5) % 3]
        layers["plants"][x, y] = picture[0][0] | FLIP_X * (luck > 0.06)


def png(rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    data = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(data, 9)) + chunk(b"IEND", b""))


def animation(corners):
    frames = "".join(f'<frame tileid="{waters[frame][corners] - 1}" duration="250"/>' for frame in (0, 1, 2, 1))
    return f' <tile id="{waters[0][corners] - 1}"><animation>{frames}</animation></tile>\n'


def layer(number, name):
    rows = ",\n".join(",".join(str(layers[name].get((x, y), 0)) for x in range(WIDTH)) for y in range(HEIGHT))
    return (f' <layer id="{number}" name="{name}" width="{WIDTH}" height="{HEIGHT}">\n'
            f'  <data encoding="csv">\n{rows}\n</data>\n </layer>\n')


paint(lambda x, y: CLEAR, -len(tiles) % COLUMNS)
sheet = [[texel for tile in tiles[first:first + COLUMNS] for texel in tile[y]]
         for first in range(0, len(tiles), COLUMNS) for y in range(TILE)]
here, XML = pathlib.Path(__file__), '<?xml version="1.0" encoding="UTF-8"?>\n'
SIZE = f'tilewidth="{TILE}" tileheight="{TILE}"'
here.with_suffix(".png").write_bytes(png(sheet))
here.with_suffix(".tsx").write_text(
    f'{XML}<tileset version="1.8" name="meadow" {SIZE} tilecount="{len(tiles)}" columns="{COLUMNS}">\n'
    f' <image source="meadow.png" width="{COLUMNS * TILE}" height="{len(sheet)}"/>\n'
    + "".join(map(animation, range(1, 16))) + "</tileset>\n")
here.with_suffix(".tmx").write_text(
    f'{XML}<map version="1.8" orientation="orthogonal" renderorder="right-down" width="{WIDTH}" '
    f'height="{HEIGHT}" {SIZE} infinite="0">\n <tileset firstgid="1" source="meadow.tsx"/>\n'
    + "".join(layer(*each) for each in enumerate(layers, 1)) + "</map>\n")
