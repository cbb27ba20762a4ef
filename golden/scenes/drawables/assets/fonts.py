#!/usr/bin/env python3
"""Writes the goldens' fonts beside this file: round.ttf, round.otf, and pixel.fnt with its page.

Round is drawn with a round pen, as strokes that overlap. The .otf has only a few of its glyphs,
with the same curves as cubics.
"""
import json
import math
import struct
from pathlib import Path

from pictures import Picture

HERE = Path(__file__).parent
PEN, BEARING, EM = 55, 45, 1000  # the pen's radius, and the space on each side, in font units

# Skeletons in tens of units, y up: capitals are 60 tall, and small letters 42. A stroke is the
# points of a line, or "a" and an arc: centre, radii, and from one angle up to another.
BOWL = "a 19 21 19 21 0 360"
ROUND = {
    "A": "0 0 23 60 46 0; 8 17 38 17",
    "B": "20 0 0 0 0 60 18 60; 0 32 20 32; a 18 46 15 14 -90 90; a 20 16 17 16 -90 90",
    "C": "a 28 30 28 30 45 315", "D": "14 0 0 0 0 60 14 60; a 14 30 28 30 -90 90",
    "E": "33 0 0 0 0 60 33 60; 0 31 28 31", "F": "0 0 0 60 32 60; 0 30 27 30",
    "G": "a 28 30 28 30 50 355; 34 27 56 27", "H": "0 0 0 60; 40 0 40 60; 0 31 40 31",
    "I": "0 0 0 60", "J": "30 60 30 16; a 15 16 15 16 190 360",
    "K": "0 0 0 60; 36 60 0 24; 13 35 38 0", "L": "0 60 0 0 31 0",
    "M": "0 0 2 60 27 16 52 60 54 0", "N": "0 0 0 60 42 0 42 60", "O": "a 28 30 28 30 0 360",
    "P": "0 0 0 60 18 60; 0 24 18 24; a 18 42 18 18 -90 90",
    "Q": "a 28 30 28 30 0 360; 35 17 55 -3",
    "R": "0 0 0 60 18 60; 0 26 18 26 37 0; a 18 43 17 17 -90 90",
    "S": "a 19 45 17 15 30 270; a 19 15 19 15 -155 90", "T": "0 60 42 60; 21 60 21 0",
    "U": "0 60 0 21; 42 60 42 21; a 21 21 21 21 180 360", "V": "0 60 22 0 44 60",
    "W": "0 60 16 0 34 50 52 0 68 60", "X": "0 0 40 60; 0 60 40 0",
    "Y": "0 60 21 27 42 60; 21 27 21 0", "Z": "0 60 38 60 0 0 38 0",
    "a": BOWL + "; 38 42 38 0", "b": BOWL + "; 0 64 0 0", "c": "a 20 21 20 21 48 312",
    "d": BOWL + "; 38 64 38 0", "e": "a 19 21 19 21 3 315; 1 22 38 22",
    "f": "8 0 8 50; a 22 50 14 14 75 180; 0 41 22 41",
    "g": BOWL + "; 38 42 38 -2; a 19 -2 19 18 215 360",
    "h": "0 64 0 0; a 17 25 17 17 0 180; 34 25 34 0", "i": "0 0 0 42; 0 61",
    "j": "10 42 10 -10; a 0 -10 10 10 270 360; 10 61", "k": "0 64 0 0; 28 42 0 17; 12 26 30 0",
    "l": "0 64 0 0", "n": "0 42 0 0; a 17 25 17 17 0 180; 34 25 34 0", "o": "a 20 21 20 21 0 360",
    "m": "0 42 0 0; a 14 27 14 15 0 180; 28 27 28 0; a 42 27 14 15 0 180; 56 27 56 0",
    "p": BOWL + "; 0 42 0 -20", "q": BOWL + "; 38 42 38 -20",
    "r": "0 42 0 0; a 18 24 18 18 80 180",
    "s": "a 15 31.5 13 10.5 35 270; a 15 10.5 15 10.5 -150 90",
    "t": "8 56 8 11; a 19 11 11 11 180 290; 0 42 22 42",
    "u": "0 42 0 17; a 17 17 17 17 180 360; 34 42 34 0", "v": "0 42 17 0 34 42",
    "w": "0 42 13 0 27 36 41 0 54 42", "x": "0 0 32 42; 0 42 32 0",
    "y": "0 42 18 2; 35 42 9 -20", "z": "0 42 30 42 0 0 30 0",
    "0": "a 18 30 18 30 0 360", "1": "0 48 16 60 16 0",
    "2": "a 17 43 17 17 -40 165; 30 32 0 0 35 0",
    "3": "a 16 46 16 14 -90 150; a 16 16 18 16 -150 90", "4": "29 0 29 60 0 16 38 16",
    "5": "32 60 6 60 4 33; a 16 19 19 19 -140 130", "6": "a 18 18 18 18 0 360; 2.5 27 23 60",
    "7": "0 60 35 60 11 0", "8": "a 18 46 15 14 0 360; a 18 16 18 16 0 360",
    "9": "a 18 42 18 18 0 360; 33.5 33 13 0",
    ".": "0 0", ",": "3 1 0 -10", ":": "0 0; 0 36", "!": "0 60 0 20; 0 0", "'": "0 62 0 48",
    "?": "a 15 46 15 14 -90 165; 15 32 15 20; 15 0", "-": "0 24 20 24", "/": "0 -4 24 64",
    "+": "0 26 32 26; 16 10 16 42", "(": "a 30 26 30 50 128 232", ")": "a -18 26 30 50 -52 52",
    "é": "a 19 21 19 21 3 315; 1 22 38 22; 17 57 25 66", " ": "",
}
KERNING = {"AV": -90, "VA": -90, "AT": -70, "TA": -70, "AW": -70, "WA": -70, "LT": -80, "To": -90,
           "Te": -90, "Ta": -90, "Yo": -80, "We": -40, "r.": -60}


def arc(x, y, rx, ry, start, end):
    """(x, y, is on the curve) of quadratic pieces of at most 45 degrees."""
    pieces = math.ceil(abs(end - start) / 45)
    half = math.radians(end - start) / pieces / 2
    for i in range(2 * pieces + 1):
        angle, reach = math.radians(start) + i * half, 1 / math.cos(half) if i % 2 else 1
        yield x + rx * reach * math.cos(angle), y + ry * reach * math.sin(angle), i % 2 == 0


def contours_of(stroke):
    """Clockwise contours: the body of a stroke, and a disc at each of its points."""
    numbers = [10 * float(word) for word in stroke.replace("a", "").split()]
    if "a" in stroke:
        x, y, rx, ry = numbers[:4]
        start, end = numbers[4] / 10, numbers[5] / 10
        yield [*arc(x, y, rx + PEN, ry + PEN, end, start), *arc(x, y, rx - PEN, ry - PEN, start, end)]
        spine = [point[:2] for point in arc(x, y, rx, ry, start, end)]
        points = [] if end - start == 360 else [spine[0], spine[-1]]
    else:
        points = list(zip(numbers[::2], numbers[1::2]))
        for (ax, ay), (bx, by) in zip(points, points[1:]):
            scale = PEN / math.hypot(bx - ax, by - ay)
            nx, ny = (ay - by) * scale, (bx - ax) * scale
            yield [(ax + nx, ay + ny, True), (bx + nx, by + ny, True),
                   (bx - nx, by - ny, True), (ax - nx, ay - ny, True)]
    radius = PEN * 1.2 if len(numbers) == 2 else PEN
    for x, y in points:
        yield list(arc(x, y, radius, radius, 360, 0))


def glyph_of(skeleton):
    """Its contours in whole units, and its advance."""
    contours = [c for stroke in skeleton.split(";") if stroke for c in contours_of(stroke)]
    if not contours:
        return [], 280
    shift = BEARING - min(x for contour in contours for x, _, _ in contour)
    contours = [[(round(x + shift), round(y + PEN), on) for x, y, on in c] for c in contours]
    return contours, max(x for contour in contours for x, _, _ in contour) + BEARING


def pack(layout, *values):
    return struct.pack(">" + layout, *values)


def words(values):
    return b"".join(pack("H", value & 0xFFFF) for value in values)


def search_header(count, size):
    power = count.bit_length() - 1
    return words([size << power, power, size * (count - (1 << power))])


def running_total(lengths, start=0):
    totals = [start]
    for length in lengths:
        totals.append(totals[-1] + length)
    return totals


def truetype_tables(glyphs):
    def encode(contours):
        if not contours:
            return b""
        xs, ys, flags = zip(*(point for contour in contours for point in contour))
        ends = [total - 1 for total in running_total(map(len, contours))[1:]]
        deltas = [b - a for axis in (xs, ys) for a, b in zip((0, *axis), axis)]
        data = words([len(contours), min(xs), min(ys), max(xs), max(ys), *ends, 0])
        data += bytes(flags) + words(deltas)
        return data + bytes(len(data) % 2)

    data = [encode(contours) for contours, _ in glyphs]
    return {"glyf": b"".join(data), "loca": words(n // 2 for n in running_total(map(len, data))),
            "maxp": words([1, 0, len(glyphs), 255, 32, 0, 0, 2, *[0] * 8])}


def cff_tables(glyphs):
    def index(items):
        return pack("HB", len(items), 2) + words(running_total(map(len, items), 1)) + b"".join(items)

    def encode(contours):
        data, pen = b"", (0, 0)

        def step(operator, *points):
            nonlocal data, pen
            for x, y in points:
                x, y = round(x * 0x10000), round(y * 0x10000)
                data += pack("BiBi", 255, x - pen[0], 255, y - pen[1])
                pen = x, y
            data += bytes([operator])

        for contour in contours:
            step(21, contour[0][:2])
            for i in range(1, len(contour)):
                (x, y, on), (cx, cy, straight) = contour[i], contour[i - 1]
                if on and straight:
                    step(5, (x, y))
                elif on:
                    ends = [contour[i - 2][:2], (x, y)]
                    step(8, *[((ex + 2 * cx) / 3, (ey + 2 * cy) / 3) for ex, ey in ends], (x, y))
        return data + bytes([14])

    def start(offset):
        private = bytes([139, 20])  # CFF requires this dictionary. It says that defaultWidthX is 0.
        top = pack("BiB", 29, offset, 17) + pack("BiBiB", 29, len(private), 29, offset - len(private), 18)
        return bytes([1, 0, 4, 2]) + index([b"Round"]) + index([top]) + words([0, 0]) + private

    return {"CFF ": start(len(start(0))) + index([encode(contours) for contours, _ in glyphs]),
            "maxp": words([0, 0x5000, len(glyphs)])}


def write_font(name, version, outline_tables, characters):
    characters = sorted(characters)
    glyphs = [([], 500)] + [glyph_of(ROUND[character]) for character in characters]
    number = {character: i + 1 for i, character in enumerate(characters)}
    groups = b"".join(pack("III", ord(c), ord(c), number[c]) for c in characters)
    pairs = sorted((number[a], number[b], amount) for (a, b), amount in KERNING.items()
                   if a in number and b in number)
    tables = {
        **outline_tables(glyphs),
        "cmap": words([0, 1, 3, 10]) + pack("IHHIII", 12, 12, 0, 16 + len(groups), 0, len(number)) + groups,
        "head": pack("IIIIHH16x", 0x10000, 0x10000, 0, 0x5F0F3CF5, 3, EM)
                + words([0, -200, 900, 780, 0, 8, 2, 0, 0]),
        "hhea": words([1, 0, 900, -300, 0, 900, BEARING, BEARING, 900, 1, *[0] * 7, len(glyphs)]),
        "hmtx": b"".join(words([advance, BEARING]) for _, advance in glyphs),
        "kern": words([0, 1, 0, 14 + 6 * len(pairs), 1, len(pairs)]) + search_header(len(pairs), 6)
                + b"".join(map(words, pairs)),
    }
    header, body = version + words([len(tables)]) + search_header(len(tables), 16), b""
    for tag, data in sorted(tables.items()):
        padded = data + bytes(-len(data) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % 2**32
        header += tag.encode() + pack("III", checksum, 12 + 16 * len(tables) + len(body), len(data))
        body += padded
    (HERE / name).write_bytes(header + body)


# Five rows of three pixels, each row an octal digit.
PIXEL = dict(zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.:-+/! ", """
    25755 65656 34443 65556 74647 74644 34553 55755 72227 11152 55655 44447 57755 65555 25552 65644
    25573 65655 34216 72222 55557 55552 55775 55255 55222 71247 75557 26227 61247 61216 55711 74616
    34757 71222 75757 75716 00002 02020 00700 02720 11244 22202 00000""".split()))


def write_bitmap_font():
    """In each of BMFont's encodings."""
    page, chars = Picture(81, 22), []
    for i, (character, rows) in enumerate(PIXEL.items()):
        x, y = 1 + i % 16 * 5, 1 + i // 16 * 7
        page.draw(x, y, [f"{int(row):03b}" for row in rows], {"1": "#ffffff"})
        chars.append(dict(id=ord(character), x=x, y=y, width=3, height=5, xoffset=0, yoffset=1,
                          xadvance=4, page=0, chnl=15))
    page.save("pixel.png")
    common = dict(lineHeight=7, base=6, scaleW=81, scaleH=22, pages=1, packed=0)
    kerning = dict(first=ord("L"), second=ord("T"), amount=-1)
    records = [("info", dict(face="Pixel", size=6, unicode=1, smooth=0)), ("common", common),
               ("page", dict(id=0, file="pixel.png")), ("chars", dict(count=len(chars))),
               *(("char", char) for char in chars), ("kerning", kerning)]

    def lines(start, end, quote):
        return "".join(start + " ".join([tag, *(f"{k}={quote(v)}" for k, v in keys.items())]) + end
                       for tag, keys in records)

    (HERE / "pixel.fnt").write_text(lines("", "\n", json.dumps))
    (HERE / "pixel.xml.fnt").write_text("<font>\n" + lines("  <", "/>\n", '"{}"'.format) + "</font>\n")
    blocks = [struct.pack("<hB11x", 6, 0x40) + b"Pixel\0", struct.pack("<5HB4x", *common.values()),
              b"pixel.png\0", b"".join(struct.pack("<I4H3h2B", *char.values()) for char in chars),
              struct.pack("<IIh", *kerning.values())]
    (HERE / "pixel.binary.fnt").write_bytes(b"BMF\3" + b"".join(
        struct.pack("<BI", i + 1, len(block)) + block for i, block in enumerate(blocks)))


write_font("round.ttf", pack("I", 0x10000), truetype_tables, ROUND)
write_font("round.otf", b"OTTO", cff_tables, "AVOTFeno ")
write_bitmap_font()
