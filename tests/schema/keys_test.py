"""The JSON Schema takes every scene here, refuses bad ones, and knows the loader's keys."""
import json
import os
import pathlib
import re
import tempfile
import unittest

import jsonschema

from schemas import FIXTURES, SOURCE, Schema, assay, load, name_of

SCHEMA = Schema()
BAD_KEYS = [
    {"version": 2},
    {"size": [8, 0]},
    {"size": [8.5, 8]},
    {"clear": "red"},
    {"colour": "#fff"},
    {"textures": {"t": {"pixels": ["."], "filter": "cubic"}}},
    {"materials": {"m": {"uniforms": {"u": {}}}}},
    {"root": {}},
    {"root": {"type": "sprit"}},
    {"root": {"type": "tilemap"}},
    {"root": {"type": "container", "anchor": 0.5}},
    {"root": {"type": "container", "children": [{"type": "sprite", "rotation": "30"}]}},
    {"root": {"type": "sprite", "filters": [{"type": "blur"}]}},
    {"root": {"type": "sprite", "clip": [[0, 0], [1, 1]]}},
    {"view": {"canvas": [{"type": "sprite", "fill": "#fff"}]}},
    {"frames": [{"repeat": 0}]},
    {"frames": [{"set": {"root": {"id": "other"}}}]},
    {"frames": [{"set": {"root": {"postion": 1}}}]},
    {"frames": [{"steps": [{"repeat": 2}]}]},
    {"frames": [{"steps": [{"steps": []}]}]},
    {"frames": [{"expect": {"draw_call": 1}}]},
    {"frames": [{"expect": {"tiers": {"root": "fast"}}}]},
]


def scenes_in(*folders):
    for folder in folders:
        for path in sorted((SOURCE / folder).rglob("*.json")):
            value = load(path)
            if isinstance(value, dict) and "version" in value and "size" in value:
                yield path, value


class SchemaTest(unittest.TestCase):
    def test_it_is_a_schema(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA.root)

    def test_every_scene_of_the_repository_is_valid(self):
        with_examples = Schema("--extension", os.environ["TEST_CONFETTI"],
                               "--extension", os.environ["TEST_STAMPS"])
        scenes = list(scenes_in("golden", "examples", "tests", "bench"))
        self.assertGreater(len(scenes), 30)
        for path, scene in scenes:
            with self.subTest(path=path):
                with_examples.validator.validate(scene)
        self.assertFalse(SCHEMA.accepts(load(SOURCE / "examples/confetti/party.json")))

    def test_it_refuses_what_the_loader_refuses(self):
        good = {"version": 1, "size": [8, 8], "root": {"type": "sprite"}}
        self.assertTrue(SCHEMA.accepts(good))
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "bad.json")
            for keys in BAD_KEYS:
                with self.subTest(keys=keys):
                    self.assertFalse(SCHEMA.accepts(good | keys))
                    path.write_text(json.dumps(good | keys))
                    self.assertEqual(assay("cost", path).returncode, 2)

    def test_the_stored_fixtures_still_play(self):
        for path in FIXTURES:
            with self.subTest(path=path):
                result = assay("cost", path)
                self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_fixtures_use_every_key(self):
        """With the two tests above, this says that the schema and the loader know the same keys."""
        used = {name_of(table, key) for path in FIXTURES
                for value, table in SCHEMA.objects(load(path)) for key in value}
        unused = [f"{name}.{key}" for name, table in SCHEMA.tables()
                  for key in table["properties"] if name_of(table, key) not in used]
        self.assertFalse(unused, "add these keys to a scene in tests/fixtures/scene-1")

    def test_the_manual_has_every_key(self):
        manual = "".join(path.read_text() for path in SOURCE.glob("docs/*.md"))
        words = {word for quoted in re.findall(r"`([^`\n]+)`", manual) for word in re.findall(r"[$\w]+", quoted)}
        self.assertFalse([f"{name}.{key}" for name, table in SCHEMA.tables()
                          for key in table["properties"] if key not in words])


unittest.main()
