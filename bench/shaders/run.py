#!/usr/bin/env python3
"""Times compiling and linking on Assay and on a peer, and prints a table in Markdown."""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

SHADERS = Path(__file__).resolve().parents[1] / "gles/shaders"
PROGRAMS = [("screen", "alu"), ("screen", "blur"), ("screen", "march"), ("screen", "bvh"),
            ("mesh", "pbr"), ("bones", "mesh"), ("indexed", "if_chain")]
MESA = {"EGL_PLATFORM": "surfaceless", "LIBGL_ALWAYS_SOFTWARE": "1",
        "MESA_SHADER_CACHE_DISABLE": "true"}


def drop_in(build: Path) -> dict[str, str]:
    return {"LD_LIBRARY_PATH": str((build / "lib/assay").resolve())}


def measure(command: list[str], renderer: str, variables: dict[str, str]) -> float:
    done = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True,
                          check=True)
    found, milliseconds = done.stdout.splitlines()
    if not found.startswith(renderer):
        sys.exit(f"wanted {renderer}, but the program ran on {found}")
    return float(milliseconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, metavar="VERTEX FRAGMENT",
                        help="pairs of shaders; by default those of bench/gles")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
    parser.add_argument("--peer", type=Path, metavar="BUILD",
                        help="another build of Assay, in place of llvmpipe")
    parser.add_argument("--rounds", type=int, default=10, help="the fastest counts")
    options = parser.parse_args()
    files = options.files or [SHADERS / name for vertex, fragment in PROGRAMS
                              for name in (f"{vertex}.vert", f"{fragment}.frag")]
    if len(files) % 2:
        parser.error("shaders come in pairs")
    peer = ("Assay", drop_in(options.peer)) if options.peer else ("llvmpipe", MESA)

    print("| program | peer ms | Assay ms | ratio |\n|---|--:|--:|--:|")
    ratios = []
    for vertex, fragment in zip(files[::2], files[1::2]):
        command = [str(word) for word in (options.build / "bench/shaders/bench_shaders",
                                          options.rounds, vertex, fragment)]
        theirs, ours = measure(command, *peer), measure(command, "Assay", drop_in(options.build))
        ratios.append(theirs / ours)
        print(f"| {vertex.name}, {fragment.name} | {theirs:.2f} | {ours:.2f} | {ratios[-1]:.1f} |")
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
