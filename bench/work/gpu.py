#!/usr/bin/env python3
"""Holds gpu_work against the processor time of the general path, over the workloads of bench/gles.

Prints a table and Spearman's rank correlation. Exits with 1 if that is under 0.9, or if the work
differs between instruction sets, thread counts or paths.
"""
import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

LEAST_CORRELATION = 0.9
STYLED = ["field", "swarm", "particles", "tiles", "ui"]
STYLES = ["vertex-tint", "uniform-tint", "if-chain", "switch-premultiply", "flash-discard"]
GENERAL = {"ASSAY_FAST_PATHS": "0", "ASSAY_THREADS": "1"}
OTHER_WAYS = [GENERAL, {"ASSAY_ISA": "portable", "ASSAY_THREADS": "3"}]
PARTS = ["vertex_work", "primitive_work", "fragment_work", "texel_work", "sample_work"]


def list_workloads(program: Path) -> list[list[str]]:
    """The arguments of each workload that draws frames. An unknown name makes it list them."""
    listing = subprocess.run([program, "?"], stderr=subprocess.PIPE, text=True).stderr
    names = [name for name in listing.splitlines()[:-1] if name != "start"]
    return [[name, "--style", style] for name in names
            for style in (STYLES if name in STYLED else STYLES[:1])]


def count_work(build: Path, command: list[str], variables: dict[str, str]) -> list[int]:
    """The parts of the second frame's work."""
    with tempfile.TemporaryDirectory() as out:
        subprocess.run([build / "bin/assay", "run", "--out", out, "--", *command, "--frames", "2"],
                       env=os.environ | variables, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)
        frame = json.loads(Path(out, "counters.jsonl").read_text().splitlines()[1])
    return [int(frame[part]) for part in PARTS]


def time_frame(build: Path, command: list[str], variables: dict[str, str]) -> float:
    """The least processor time of three frames or more, in milliseconds."""
    drop_ins = next(build.glob("lib*/**/assay/libEGL.so.1")).parent
    done = subprocess.run([*command, "--seconds", "0.01"], stdout=subprocess.PIPE, check=True,
                          env=os.environ | variables | {"LD_LIBRARY_PATH": str(drop_ins)})
    return float(json.loads(done.stdout)["processor_ms"])


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their places."""
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a release build with assay and bench_gles")
    parser.add_argument("--every-way", action="store_true",
                        help="count again on the general path, and in portable C on 3 threads")
    parser.add_argument("--load", default="1", help="scales the number of sprites or triangles")
    parser.add_argument("--zoom", default="1", help="scales the width and the height")
    parser.add_argument("--figures", type=Path, help="a file for the parts and times, as JSON")
    options = parser.parse_args()
    build = options.build.resolve()
    program = build / "bench/gles/bench_gles"

    print("| Workload | `gpu_work`, millions | General path, ms | Fast paths, ms |")
    print("|---|--:|--:|--:|")
    figures: dict[str, list[float]] = {}
    is_steady = True
    for words in list_workloads(program):
        name = words[0] + (f", {words[2]}" if words[0] in STYLED else "")
        command = [str(program), *words, "--load", options.load, "--zoom", options.zoom]
        parts = count_work(build, command, {})
        differs = options.every_way and any(
            count_work(build, command, way) != parts for way in OTHER_WAYS)
        is_steady &= not differs
        general = time_frame(build, command, GENERAL)
        fast = time_frame(build, command, {"ASSAY_THREADS": "1"})
        figures[name] = [sum(parts), general, fast, *parts]
        print(f"| {name} | {sum(parts) / 1e6:,.1f}{' DIFFERS' if differs else ''} | {general:.1f} "
              f"| {fast:.1f} |", flush=True)
    if options.figures:
        options.figures.write_text(json.dumps(figures))

    work, by_general, by_fast = (ranks([row[column] for row in figures.values()])
                                 for column in range(3))
    correlation = statistics.correlation(work, by_general)
    print(f"\nSpearman's correlation over {len(figures)} workloads: {correlation:.3f} with the "
          f"general path, {statistics.correlation(work, by_fast):.3f} with the fast paths")
    return 0 if is_steady and correlation >= LEAST_CORRELATION else 1


if __name__ == "__main__":
    sys.exit(main())
