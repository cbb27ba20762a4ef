"""What the tests of the JSON Schema share: the schema, the fixtures, and the command."""
import json
import os
import pathlib
import subprocess
import tempfile

import jsonschema

SOURCE = pathlib.Path(__file__).resolve().parents[2]
FIXTURES = sorted(path for path in SOURCE.glob("tests/fixtures/scene-*/*.json") if len(path.suffixes) == 1)


def assay(*words):
    return subprocess.run([os.environ["TEST_ASSAY"], *map(str, words)], text=True, capture_output=True)


def load(path):
    return json.loads(pathlib.Path(path).read_text(encoding="utf-8-sig"))


def name_of(table, key):
    """Tells a key from its namesakes, however often the schema repeats its table."""
    return *table["properties"], key


class Schema:
    """What `assay schema` writes, given these options."""

    def __init__(self, *options):
        with tempfile.TemporaryDirectory() as folder:
            assay("schema", "-o", f"{folder}/schema.json", *options).check_returncode()
            self.root = load(f"{folder}/schema.json")
        self.validator = jsonschema.Draft7Validator(self.root)

    def accepts(self, value, part=None):
        return (self.validator if part is None else self.validator.evolve(schema=part)).is_valid(value)

    def objects(self, value, part=None):
        """Yields each object within `value`, with each part of the schema that lists its keys."""
        part = self.root if part is None else part
        if not isinstance(value, (dict, list)) or not isinstance(part, dict):
            return
        branches = part.get("allOf", []) + [each for each in part.get("anyOf", []) if self.accepts(value, each)]
        if "$ref" in part:
            branches.append(self.root["definitions"][part["$ref"].split("/")[-1]])
        if "if" in part and self.accepts(value, part["if"]):
            branches.append(part["then"])
        for branch in branches:
            yield from self.objects(value, branch)
        if isinstance(value, list):
            for item in value:
                yield from self.objects(item, part.get("items", True))
            return
        if "properties" in part:
            yield value, part
        for key, member in value.items():
            rule = part.get("properties", {}).get(key, part.get("additionalProperties", True))
            yield from self.objects(member, rule)

    def tables(self, part=None, name=""):
        """Yields the name of each part of the schema that lists keys, and that part."""
        part = self.root if part is None else part
        if isinstance(part, list):
            for item in part:
                yield from self.tables(item, name)
        elif isinstance(part, dict):
            name = part.get("title", name) if isinstance(part.get("title"), str) else name
            if "properties" in part:
                yield name, part
            for key in ("properties", "definitions"):
                for word, inner in part.get(key, {}).items():
                    yield from self.tables(inner, f"{name}.{word}" if key == "properties" else word)
            for key in ("allOf", "anyOf", "items"):
                yield from self.tables(part.get(key, []), name)
