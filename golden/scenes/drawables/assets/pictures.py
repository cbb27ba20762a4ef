#!/usr/bin/env python3
"""Writes the goldens' pixel art beside this file: a panel, two sheets and a film."""
import json
import math
import struct
import zlib
from pathlib import Path

HERE = Path(__file__).parent


class Picture:
    def __init__(self, width, height):
        self.rows = [[bytes(4)] * width for _ in range(height)]

    def draw(self, left, top, rows, palette):
        for y, row in enumerate(rows):
            for x, key in enumerate(row):
                if key in palette:
                    self.rows[top + y][left + x] = bytes.fromhex((palette[key] + "ff")[1:9])

    def save(self, name):
        def chunk(tag, data):
            return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))

        header = struct.pack(">IIBBBBB", len(self.rows[0]), len(self.rows), 8, 6, 0, 0, 0)
        data = zlib.compress(b"".join(b"\0" + b"".join(row) for row in self.rows), 9)
        (HERE / name).write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", data)
                                  + chunk(b"IEND", b""))


PALETTE = {"k": "#2a1e2c", "w": "#fff6e0", "s": "#f5c396", "r": "#d8434e", "R": "#992c48",
           "b": "#4a7fd6", "B": "#31509e", "y": "#ffd650", "Y": "#d9932c", "n": "#8a5634",
           "N": "#5c3826", "t": "#c08a52", "p": "#231c33e8"}

PANEL_CORNER = ["..kkkkkkk", ".kyyYtttt", "kywyYnnnn", "kyyYYNNNn", "kYYYkkkkk", "ktnNkpppp",
                "ktnNkpppp", "ktnNkpppp", "ktnnkpppp"]

HERO = [".....kkkk.......", "....krrrrkk.....", "...krrrrrrrk....", "..kRrrrrrrrrkk..",
        "..kRRRRRRRRRRRk.", "...kNsssksskkk..", "...kNsssksskk...", "....kssssssk....",
        "....kkyyyykk...."]
LEGS = [["...kbbbbybbbk...", "...ksBbbbbBsk...", "....kNNyyNNk....", "....kBBkkBBk....",
         "....knnkknnk....", "....kkkkkkkk...."],
        ["..kbbbbbybbbkk..", ".ksbkbbbbbbbssk.", "..kkkNNyyNNkkk..", "...kBBkkkkBBk...",
         "..knnk....knnk..", "..kkk.....kkkk.."]]


def write_panel():
    half = [row + row[::-1] for row in PANEL_CORNER]
    picture = Picture(18, 18)
    picture.draw(0, 0, half + half[::-1], PALETTE)
    picture.save("panel.png")


def rect(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


def write_sheet(name, frames, meta):
    lines = json.dumps({"frames": frames, "meta": {"image": name + ".png", **meta}})
    (HERE / f"{name}.sheet.json").write_text(lines.replace("}, {", "},\n  {").replace('}}, "', '}},\n  "') + "\n")


def write_hero():
    """In Aseprite's form: a list of frames with durations, and tags."""
    poses = [(1, HERO + LEGS[0], 600), (2, HERO[:-1] + LEGS[0], 300), (1, HERO + LEGS[1], 150),
             (0, HERO + LEGS[0], 150)]
    picture, frames = Picture(18 * len(poses), 18), []
    for i, (top, rows, duration) in enumerate(poses):
        picture.draw(18 * i + 1, 1 + top, rows, PALETTE)
        frames.append({"filename": f"hero {i}.aseprite", "frame": rect(18 * i + 1, 1, 16, 16),
                       "duration": duration})
    picture.save("hero.png")
    write_sheet("hero", frames, {"frameTags": [
        {"name": "idle", "from": 0, "to": 1, "direction": "pingpong"},
        {"name": "walk", "from": 2, "to": 3, "direction": "forward"}]})


def coin_texel(x, y, width):
    u, v = (x + 0.5) / width * 2 - 1, (y + 0.5) / 6 - 1
    if math.hypot(u, v) > 1.05:
        return "."
    if math.hypot(u * width / max(width - 2, 1), v * 1.2) > 1.05:
        return "k"
    return "w" if math.hypot(u + 0.3, v + 0.35) < 0.25 else "y" if u + v < 0.45 else "Y"


def write_coin():
    """In TexturePacker's form: an object of trimmed frames, every other one rotated."""
    picture, frames, left = Picture(56, 14), {}, 1
    for i, width in enumerate([12, 10, 4, 8]):
        rows = [[coin_texel(x, y, width) for x in range(width)] for y in range(12)]
        stored = list(zip(*rows[::-1])) if i % 2 else rows
        picture.draw(left, 1, stored, PALETTE)
        frames[f"spin_{i}.png"] = {
            "frame": rect(left, 1, width, 12), "rotated": i % 2 == 1, "trimmed": True,
            "spriteSourceSize": rect(8 - width // 2, 2, width, 12), "pivot": {"x": 0.5, "y": 0.5},
            "sourceSize": {"w": 16, "h": 16}}
        left += len(stored[0]) + 2
    picture.save("coin.png")
    write_sheet("coin", frames, {"size": {"w": 56, "h": 14}, "scale": "1"})


def write_film():
    """A whirl that comes round in four pictures."""
    palette = dict(enumerate(["#2b1a5e", "#4a2a9c", "#7446d8", "#a878f4", "#7fe0f8", "#f0fcff"]))

    def texel(x, y, phase):
        radius = math.hypot(x, y) / 12
        wave = math.sin(2 * math.atan2(y, x) + 7 * radius - phase)
        return max(0, min(5, round(4.6 - 3.6 * radius + 1.3 * wave)))

    for i in range(4):
        picture = Picture(24, 24)
        picture.draw(0, 0, [[texel(x - 11.5, y - 11.5, i * math.pi / 2) for x in range(24)]
                            for y in range(24)], palette)
        picture.save(f"whirl-{i}.png")


if __name__ == "__main__":
    write_panel()
    write_hero()
    write_coin()
    write_film()
