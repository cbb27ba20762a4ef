"""Spoils the fixtures one key at a time. Whatever the schema then refuses, so must the loader."""
import json
import pathlib
import shutil
import tempfile
import unittest

from schemas import FIXTURES, Schema, assay, load, name_of

SCHEMA = Schema()
WRONG_VALUES = [None, True, -1.5, "?", [[]], {"?": 1}]


def mutations(value, table, seen):
    """Yields each key and wrong value that `table` refuses, for the keys not in `seen`."""
    for key in [*value, "unheard_of"]:
        if name_of(table, key) in seen:
            continue
        seen.add(name_of(table, key))
        for wrong in WRONG_VALUES if key in value else [1]:
            if not SCHEMA.accepts(value | {key: wrong}, table):
                yield key, wrong


class MutationTest(unittest.TestCase):
    def test_the_schema_is_no_stricter_than_the_loader(self):
        seen, count = set(), 0
        for fixture in FIXTURES:
            with tempfile.TemporaryDirectory() as folder:
                shutil.copytree(fixture.parent, folder, dirs_exist_ok=True)
                path, scene = pathlib.Path(folder, fixture.name), load(fixture)
                for value, table in list(SCHEMA.objects(scene)):
                    original = dict(value)
                    for key, wrong in list(mutations(original, table, seen)):
                        value[key] = wrong
                        path.write_text(json.dumps(scene))
                        value.clear()
                        value.update(original)
                        count += 1
                        with self.subTest(fixture=fixture.name, key=key, wrong=wrong):
                            result = assay("cost", path)
                            self.assertEqual(result.returncode, 2)
                            self.assertRegex(result.stderr, rf"{fixture.name}:\d+:\d+: ")
        self.assertGreater(count, 500)


unittest.main()
