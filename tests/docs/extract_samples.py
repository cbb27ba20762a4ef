"""Saves the blocks of code in some pages as files: the second C block of frames.md is frames.2.c.

usage: extract_samples.py FOLDER PAGE...
"""
import collections
import pathlib
import re
import sys

folder = pathlib.Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for page in map(pathlib.Path, sys.argv[2:]):
    counts = collections.Counter()
    for language, body in re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE):
        counts[language] += 1
        (folder / f"{page.stem}.{counts[language]}.{language}").write_text(body)
(folder / "stamp").touch()
