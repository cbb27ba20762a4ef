#!/usr/bin/env python3
"""Writes fonts of simple shapes beside this file, one for each feature. It needs fontTools.

Their em is 1000 units, 800 above the baseline and 200 below.

  faces.ttc     a collection: "I" is a bar 200 wide in face 0, and 600 wide in face 1
  weights.ttf   "I" is a bar as wide as its wght, from 100 to 900; wdth adds space beside it
  paints.ttf    COLR: emoji of both versions, and a letter for each kind of paint
  strikes.ttf   CBDT: a PNG at two sizes, and no outlines
  sbix.ttf      the same in an sbix table
  field.fnt     a BMFont of multi-channel distance fields, with its page
"""
import math
import struct
import zlib
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
Contour = Sequence[tuple[int, int]]
Paint = dict[str, Any]


def tools(module: str) -> Any:
    """A part of fontTools, which has no types."""
    return import_module(f"fontTools.{module}")


def box(left: int, bottom: int, right: int, top: int) -> Contour:
    return [(left, bottom), (left, top), (right, top), (right, bottom)]


def disc(x: int, y: int, radius: int) -> Contour:
    turns = [-math.tau * i / 24 for i in range(24)]
    return [(round(x + radius * math.cos(a)), round(y + radius * math.sin(a))) for a in turns]


def name_of(character: str) -> str:
    return character if len(character) > 1 else f"u{ord(character):04X}"


def start_font(shapes: dict[str, list[Contour]], advances: dict[str, int] | None = None) -> Any:
    """A key of one character is that character's glyph. An advance is an em by default."""
    font = tools("fontBuilder").FontBuilder(1000, isTTF=True)
    font.updateHead(created=0, modified=0)
    font.font.recalcTimestamp = False
    glyphs, metrics = {}, {}
    for key in [".notdef", *shapes]:
        contours = shapes.get(key, [])
        pen = tools("pens.ttGlyphPen").TTGlyphPen(None)
        for contour in contours:
            pen.moveTo(contour[0])
            for point in contour[1:]:
                pen.lineTo(point)
            pen.closePath()
        left = min((x for contour in contours for x, _ in contour), default=0)
        glyphs[name_of(key)] = pen.glyph()
        metrics[name_of(key)] = ((advances or {}).get(key, 1000), left)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(key): name_of(key) for key in shapes if len(key) == 1})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Blocks", "styleName": "Regular"}, mac=False)
    return font


def write_collection() -> None:
    middle = [box(100, 200, 900, 300), box(100, 500, 900, 600), box(100, 200, 200, 600),
              box(800, 200, 900, 600), box(450, -100, 550, 800)]
    collection = tools("ttLib").TTCollection()
    collection.fonts = [start_font({"I": [box(0, 0, 200, 800)]}).font,
                        start_font({"I": [box(0, 0, 600, 800)], "中": middle}).font]
    collection.save(HERE / "faces.ttc")


def write_variable_font() -> None:
    def widen(tag: str, peak: int, bar: int, advance: int) -> Any:
        moves = [(0, 0), (0, 0), (bar, 0), (bar, 0), (0, 0), (advance, 0), (0, 0), (0, 0)]
        region = {tag: (min(peak, 0), peak, max(peak, 0))}
        return tools("ttLib.tables.TupleVariation").TupleVariation(region, moves)

    font = start_font({"I": [box(0, 0, 400, 800)]}, {"I": 500})
    font.setupFvar([("wght", 100, 400, 900, "Weight"), ("wdth", 100, 100, 200, "Width")], [])
    font.setupGvar({name_of("I"): [widen("wght", -1, -300, -300), widen("wght", 1, 500, 500),
                                   widen("wdth", 1, 0, 1000)]})
    font.save(HERE / "weights.ttf")


PALETTE = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 0.8, 0.2, 1), (0.4, 0.2, 0, 1),
           (0.2, 0.4, 0.6, 1), (0.8, 0.6, 0.2, 1)]
RED, GREEN, BLUE, YELLOW, BROWN, STEEL, OCHRE = range(len(PALETTE))
FOREGROUND = 0xFFFF
MODES_START = 0xE000


def paint(kind: str, **values: Any) -> Paint:
    return {"Format": tools("ttLib.tables.otTables").PaintFormat[f"Paint{kind}"], **values}


def solid(color: int, alpha: float = 1) -> Paint:
    return paint("Solid", PaletteIndex=color, Alpha=alpha)


def inside(shape: str, fill: Paint) -> Paint:
    return paint("Glyph", Glyph=shape, Paint=fill)


def gradient(kind: str, extend: str = "pad", colors: tuple[int, int] = (RED, BLUE),
             **values: int) -> Paint:
    stops = [(1.0, colors[1]), (0.0, colors[0])]  # out of order, as the format allows
    return paint(f"{kind}Gradient", ColorLine={"ColorStop": stops, "Extend": extend}, **values)


def linear(extend: str, start: int, end: int, lean: int = 0) -> Paint:
    line = gradient("Linear", extend, x0=start, y0=0, x1=end, y1=0, x2=start + lean, y2=1000)
    return inside("square", line)


def moved(kind: str, **values: Any) -> Paint:
    return paint(kind, Paint=inside("patch", solid(RED)), **values)


def color_glyphs() -> dict[str, Any]:
    center = {"centerX": 200, "centerY": 100}
    shine = gradient("Radial", colors=(YELLOW, OCHRE), x0=400, y0=450, r0=0, x1=500, y1=300, r1=480)
    glyphs: dict[str, Any] = {
        "😀": paint("ColrLayers", Layers=[inside("head", shine), inside("face", solid(BROWN))]),
        "❤": [("square", RED)],
        "🔥": [("square", YELLOW)],
        "burning": [("square", RED), ("patch", YELLOW)],
        "a": [("square", GREEN), ("patch", FOREGROUND)],
        "b": linear("pad", 250, 750),
        "c": linear("repeat", 0, 400),
        "d": linear("reflect", 0, 400),
        "e": linear("pad", 0, 1000, lean=1000),
        "f": inside("square", gradient("Radial", x0=500, y0=300, r0=100, x1=500, y1=300, r1=500)),
        "g": inside("square", gradient("Radial", x0=200, y0=300, r0=100, x1=800, y1=300, r1=100)),
        "h": inside("square", gradient("Sweep", centerX=500, centerY=300, startAngle=0,
                                       endAngle=270)),
        "i": moved("Translate", dx=300, dy=200),
        "j": moved("Scale", scaleX=1.5, scaleY=0.5),
        "k": moved("ScaleAroundCenter", scaleX=0.5, scaleY=1.5, **center),
        "l": moved("ScaleUniform", scale=1.5),
        "m": moved("ScaleUniformAroundCenter", scale=0.5, **center),
        "n": moved("Rotate", angle=90),
        "o": moved("RotateAroundCenter", angle=90, **center),
        "p": moved("Skew", xSkewAngle=-45, ySkewAngle=0),
        "q": moved("SkewAroundCenter", xSkewAngle=0, ySkewAngle=45, **center),
        "r": moved("Transform", Transform=(0, 1, 2, 0, 100, 200)),
        "s": solid(RED),  # bounded by its clip box alone
        "t": paint("Translate", dx=200, dy=0, Paint=paint("ColrGlyph", Glyph=name_of("s"))),
        "u": moved("VarTranslate", dx=0, dy=0, VarIndexBase=0),
        "v": inside("square", paint("VarSolid", PaletteIndex=RED, Alpha=1, VarIndexBase=2)),
        "w": paint("ColrGlyph", Glyph=name_of("w")),
    }
    for mode in range(28):
        glyphs[chr(MODES_START + mode)] = paint(
            "Composite", CompositeMode=mode, SourcePaint=inside("square", solid(STEEL, 0.75)),
            BackdropPaint=inside("patch", solid(OCHRE)))
    return glyphs


def write_color_font() -> None:
    glyphs = color_glyphs()
    face = [disc(350, 420, 60), disc(650, 420, 60), [(280, 200), (720, 200), (600, 40), (400, 40)]]
    font = start_font({**{key: [] for key in glyphs}, "\u200d": [], "head": [disc(500, 300, 460)],
                       "face": face, "square": [box(0, -200, 1000, 800)],
                       "patch": [box(100, 0, 500, 200)]})
    font.addOpenTypeFeatures("feature ccmp { sub u2764 u200D u1F525 by burning; } ccmp;")
    font.setupFvar([("SHFT", 0, 0, 100, "Shift")], [])
    varying = tools("varLib.builder")
    store = varying.buildVarStore(varying.buildVarRegionList([{"SHFT": (0, 1, 1)}], ["SHFT"]),
                                  [varying.buildVarData([0], [[-16384], [100], [400]])])
    font.setupCPAL([PALETTE])
    layered = {name_of(key): value for key, value in glyphs.items() if isinstance(value, list)}
    graphs = {name_of(key): value for key, value in glyphs.items() if isinstance(value, dict)}
    font.setupCOLR(graphs, version=1, varStore=store,
                   varIndexMap=varying.buildDeltaSetIndexMap([2, 1, 0]),
                   clipBoxes={name_of("s"): (100, 0, 400, 600)})
    tools("colorLib.builder").populateCOLRv0(font.font["COLR"].table, layered,
                                             font.font.getReverseGlyphMap())
    font.save(HERE / "paints.ttf")


def png(width: int, height: int, texel: Callable[[int, int], Sequence[int]]) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + b"".join(bytes(texel(x, y)) for x in range(width))
                    for y in range(height))
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">II5B", width, height, 8, 6, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b""))


def strike(size: int) -> bytes:
    """An em of four squares. The last is white in the small picture, and clear in the large."""
    last = (255, 255, 255, 255 if size == 10 else 0)
    squares = [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), last]
    return png(size, size, lambda x, y: squares[2 * x // size + 2 * (2 * y // size)])


def write_with_pictures(file: str, tables: dict[str, bytes]) -> None:
    font = start_font({"🟥": []}).font
    font.recalcBBoxes = False
    del font["glyf"], font["loca"]
    for tag, data in tables.items():
        font[tag] = tools("ttLib.tables.DefaultTable").DefaultTable(tag)
        font[tag].data = data
    font.save(HERE / file)


def write_picture_fonts() -> None:
    sizes, version = (10, 40), struct.pack(">HH", 3, 0)
    data, headers, indexes = version, b"", b""
    strikes: list[bytes] = []
    for size in sizes:
        picture = strike(size)
        glyph = struct.pack(">BBbbBI", size, size, 0, size * 4 // 5, size, len(picture)) + picture
        index = struct.pack(">HHIHHIII", 1, 1, 8, 1, 17, len(data), 0, len(glyph))
        headers += struct.pack(">IIII24xHHBBBb", 8 + 48 * len(sizes) + len(indexes), len(index), 1,
                               0, 1, 1, size, size, 32, 1)
        data, indexes = data + glyph, indexes + index
        strikes.append(struct.pack(">HHIIIhh4s", size, 72, 16, 16, 24 + len(picture), 0,
                                   -size // 5, b"png ") + picture)
    write_with_pictures("strikes.ttf", {
        "CBDT": data, "CBLC": version + struct.pack(">I", len(sizes)) + headers + indexes})
    write_with_pictures("sbix.ttf", {
        "sbix": struct.pack(">HHIII", 1, 1, 2, 16, 16 + len(strikes[0])) + b"".join(strikes)})


def write_distance_fields() -> None:
    """In cells of 16 texels, "I" is a box of 4x10 and "O" a ring of radii 3 and 5."""
    spread = 4

    def texel(column: int, row: int) -> Sequence[int]:
        x, y = column % 16 - 7.5, row - 7.5
        if column < 16:  # a channel for each pair of sides keeps the corners sharp
            distances = [2 - abs(x), 5 - abs(y), min(2 - abs(x), 5 - abs(y))]
        else:
            distances = [1 - abs(math.hypot(x, y) - 4)] * 3
        return [round(255 * min(max(0.5 + each / spread, 0), 1)) for each in distances] + [255]

    (HERE / "field.png").write_bytes(png(32, 16, texel))
    (HERE / "field.fnt").write_text(f"""info face="Field" size=16
common lineHeight=16 base=13 scaleW=32 scaleH=16 pages=1
page id=0 file="field.png"
distanceField fieldType=msdf distanceRange={spread}
char id=73 x=0 y=0 width=16 height=16 xoffset=-4 yoffset=0 xadvance=8
char id=79 x=16 y=0 width=16 height=16 xoffset=-2 yoffset=0 xadvance=12
""")


if __name__ == "__main__":
    write_collection()
    write_variable_font()
    write_color_font()
    write_picture_fonts()
    write_distance_fields()
