#!/usr/bin/env python3
"""Times `assay diff` beside odiff, and `assay check` beside one llvmpipe process a case."""

import argparse
import json
import os
import random
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path

ATLAS = Path(__file__).resolve().parents[2] / "golden/scenes/atlas.png"


def seconds(command, status=0, **options):
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if done.returncode != status:
        sys.exit(f"{command} exited with {done.returncode}\n{done.stderr}")
    return time.perf_counter() - started


def write_png(path, width, rows):
    """RGBA, filtered by Sub, as other tools write it."""
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    def filtered(row):
        return b"\1" + bytes((now - left) & 255 for now, left in zip(row, bytes(4) + row))

    header = struct.pack(">IIBBBBB", width, len(rows), 8, 6, 0, 0, 0)
    packed = zlib.compress(b"".join(map(filtered, rows)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + packed)
                     + chunk(b"IEND"))


def noisy_rows(seed, amplitude, width=1920, height=1080):
    """Opaque ramps with noise in each channel."""
    generator = random.Random(seed)
    for y in range(height):
        row = bytearray(b"\xff" * width * 4)
        for channel in range(3):
            row[channel::4] = ((x * channel // 16 + y // 8 + noise % amplitude) & 255
                               for x, noise in enumerate(generator.randbytes(width)))
        yield bytes(row)


def diff(options, folder):
    """Both tools compare exactly, count every pixel, and draw no image."""
    print("| noise | pixels that differ | odiff ms | assay diff ms | ratio |\n" + "|---" * 5 + "|")
    for amplitude in (16, 256):
        first, other = (list(noisy_rows(seed, amplitude)) for seed in (1, 2))
        write_png(folder / "a.png", 1920, first)
        for share, rows in (("1%", other[:11] + first[11:]), ("all", other)):
            write_png(folder / "b.png", 1920, rows)
            files = [folder / "a.png", folder / "b.png"]
            tries = [(seconds([options.odiff, *files, "--threshold=0"], status=22),
                      seconds([options.assay, "diff", *files], status=1)) for _ in range(9)]
            theirs, ours = (min(times) * 1000 for times in zip(*tries))
            print(f"| {amplitude} levels | {share} | {theirs:.0f} | {ours:.0f} | {ours / theirs:.2f} |")


def check(options, folder):
    """Each case is another field of 64 rotated sprites. llvmpipe only draws, and compares nothing."""
    scenes = [folder / f"{index}.json" for index in range(options.cases)]
    for index, path in enumerate(scenes):
        sprite = {"type": "sprite", "texture": "atlas", "scale": 0.25, "rotation": index * 0.36,
                  "grid": {"count": [8, 8], "step": 32}}
        path.write_text(json.dumps({
            "version": 1, "size": [256, 256], "clear": "#101820",
            "textures": {"atlas": {"file": str(ATLAS)}},
            "root": {"type": "container", "children": [sprite]}}))
    seconds([options.assay, "check", folder, "--update"])
    ours = seconds([options.assay, "check", folder])
    llvmpipe = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
    render = [options.assay, "render", "--gl", "system", "-o", folder / "frame.png"]
    theirs = sum(seconds([*render, path], env=llvmpipe) for path in scenes)
    print("| cases | llvmpipe processes s | assay check s | share |\n" + "|---" * 4 + "|")
    print(f"| {options.cases} | {theirs:.1f} | {ours:.2f} | {ours / theirs:.3f} |")


def main():
    tables = {"diff": diff, "check": check}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--assay", default="build/bin/assay")
    parser.add_argument("--odiff", default="odiff", help="the native binary of npm's odiff-bin")
    parser.add_argument("--cases", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tables[options.table](options, Path(folder))


if __name__ == "__main__":
    main()
