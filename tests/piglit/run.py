#!/usr/bin/env python3
"""Runs piglit's core tests of ES 2.0, ES 3.0 and GLSL ES on Assay: run.py LIBRARY_PATH RESULTS."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

PROFILES = ["opengl", "shader", "glslparser"]
CORE_TESTS = r"^spec@(!opengl es [23]\.0|glsl-es-[13]\.00)@"


def main(library_path, results):
    environment = os.environ | {
        "LD_LIBRARY_PATH": library_path,
        # Leaves the system's EGL with no driver, so that a test cannot pass on the wrong one.
        "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull,
        # Otherwise piglit judges the newest version from an ES 2.0 context, and skips the rest.
        "PIGLIT_NO_FAST_SKIP": "1",
        "PIGLIT_COMPRESSION": "none",
    }
    options = ["-p", "surfaceless_egl", "-t", CORE_TESTS, "-o", "-l", "quiet", "--timeout", "60"]
    subprocess.run(["piglit", "run", *options, *PROFILES, results], env=environment, check=True)
    tests = json.loads(Path(results, "results.json").read_text())["tests"]
    for name, test in sorted(tests.items()):
        if test["result"] != "pass":
            print(f"{test['result']}: {name}")
    tally = Counter(test["result"] for test in tests.values())
    print(", ".join(f"{count} {result}" for result, count in tally.most_common()))
    return 0 if set(tally) == {"pass"} else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
