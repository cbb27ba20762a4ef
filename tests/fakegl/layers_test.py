#!/usr/bin/env python3
"""No layer of the driver can use one above it: layers_test.py FAKEGL CC NM LAYERS_FILE.

Each line of LAYERS_FILE is a layer, bottom up: its target, its include path and its objects.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

FAKEGL, CC, NM, LAYERS_FILE = sys.argv[1:]


class Layer:
    def __init__(self, line):
        target, includes, objects = line.split("|")
        self.name = target.removeprefix("fakegl_layer_")
        self.includes = includes.split(";")
        self.objects = objects.split(";")
        self.header = min(Path(FAKEGL, self.name).rglob("*.h")).relative_to(FAKEGL)

    def can_include(self, header):
        command = [CC, "-E", "-xc", "-", *(f"-I{folder}" for folder in self.includes)]
        result = subprocess.run(command, input=f'#include "{header}"\n', text=True,
                                cwd=Path(FAKEGL, self.name), capture_output=True, check=False)
        return result.returncode == 0

    def symbols(self, which):
        listing = subprocess.check_output([NM, "--extern-only", which, *self.objects], text=True)
        return set(re.findall(r" (fakegl_\w+)$", listing, re.MULTILINE))


LAYERS = [Layer(line) for line in Path(LAYERS_FILE).read_text().splitlines()]


class LayersTest(unittest.TestCase):
    def test_every_folder_is_a_layer(self):
        folders = {path.name for path in Path(FAKEGL).iterdir() if any(path.rglob("*.c"))}
        self.assertEqual(folders - {"clock"}, {layer.name for layer in LAYERS})

    def test_an_include_compiles_downwards_and_not_upwards(self):
        for height, layer in enumerate(LAYERS):
            for other_height, other in enumerate(LAYERS[: height + 2]):
                with self.subTest(layer=layer.name, header=str(other.header)):
                    self.assertEqual(layer.can_include(other.header), other_height <= height)

    def test_no_include_climbs_out_of_its_folder(self):
        climbing = [str(path) for path in Path(FAKEGL).rglob("*.[ch]")
                    if re.search(r'#\s*include\s*["<][^">]*\.\./', path.read_text())]
        self.assertEqual(climbing, [])

    def test_no_layer_links_upwards(self):
        """The public headers declare functions of the top layer, and every layer sees them."""
        defined = set()
        for layer in LAYERS:
            defined |= layer.symbols("--defined-only")
            self.assertTrue(defined)
            self.assertEqual(layer.symbols("--undefined-only") - defined, set(), layer.name)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
