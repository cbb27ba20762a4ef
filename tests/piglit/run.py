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
# This one skips unless a request for ES 2.0 gets just that, as it does in the profile es2.0.
ES2_ONLY_TESTS = r"^spec@!opengl es 2\.0@invalid-es3-queries"
# The tests that ask for more than ES 3.0 allows.
BEYOND_ES = {
    "spec@glsl-es-1.00@compiler@precision-qualifiers@precision-bool-02.frag":
        "it is a GLSL 1.30 shader, and asks for a context of desktop OpenGL",
    "spec@!opengl es 3.0@gles-3.0-transform-feedback-uniform-buffer-object":
        "it captures triangle strips as GL_TRIANGLES, which is an error in ES 3.0",
}


def run(pattern, profiles, environment, results):
    """The result of each test that matches, by name."""
    options = ["-p", "surfaceless_egl", "-t", pattern, "-o", "-l", "quiet", "--timeout", "60"]
    subprocess.run(["piglit", "run", *options, *profiles, results], env=environment, check=True)
    tests = json.loads(Path(results, "results.json").read_text())["tests"]
    return {name: test["result"] for name, test in tests.items()}


def main(library_path, results):
    environment = os.environ | {
        "LD_LIBRARY_PATH": library_path,
        # Leaves the system's EGL with no driver, so that a test cannot pass on the wrong one.
        "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull,
        # Otherwise piglit judges the newest version from an ES 2.0 context, and skips the rest.
        "PIGLIT_NO_FAST_SKIP": "1",
        "PIGLIT_COMPRESSION": "none",
    }
    outcomes = run(CORE_TESTS, PROFILES, environment, results)
    environment["ASSAY_PROFILE"] = "es2.0"
    outcomes |= run(ES2_ONLY_TESTS, ["opengl"], environment, f"{results}-es2")

    others = sorted(name for name, outcome in outcomes.items() if outcome != "pass")
    for name in others:
        reason = f" (expected: {BEYOND_ES[name]})" if name in BEYOND_ES else ""
        print(f"{outcomes[name]}: {name}{reason}")
    tally = Counter(outcomes.values())
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.most_common()))
    return 0 if set(others) == set(BEYOND_ES) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
