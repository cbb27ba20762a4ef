#!/usr/bin/env python3
"""Measures what each tier costs, prints a table, and exits with 1 if a budget is exceeded.

Instructions are counted by callgrind, on AVX2. They are the engine's, from applying a frame's
changes to the end of submission: calls into the driver and the benchmark's own code are left out,
and the C library counts for whoever called it. Times include the driver, which runs no shader.
"""
import argparse
import json
import os
import pathlib
import subprocess
import sys
import tempfile

sys.path.append(str(pathlib.Path(__file__).parent.parent / "work"))
from callgrind import engine_instructions  # noqa: E402

# For each tier: what its instructions are divided by, and how many each of those may take.
BUDGETS = {
    "replay": ("frame", 30_000),
    "patch": ("row", 800),
    "select": ("item", 600),
    "collect": ("sprite", 300),
}
NODE_BYTES_BUDGET = 256


def run(words):
    environment = dict(os.environ, ASSAY_ISA="avx2", LD_BIND_NOW="1")
    done = subprocess.run(words, env=environment, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def count(program, sprites, workloads, folder):
    """Each workload's instructions on the tiers, then by forced Collect, as cells of the table."""
    frames = 2 if sprites < 100_000 else 1
    stem = pathlib.Path(folder, f"callgrind.{sprites}")
    results = run(["valgrind", "--tool=callgrind", "--instr-atstart=no", "--compress-strings=no",
                   "--compress-pos=no", f"--callgrind-out-file={stem}",
                   program, str(sprites), str(frames), *workloads])
    cells = []
    for number, result in enumerate(results, start=1):
        with open(f"{stem}.{number}") as profile:
            instructions = engine_instructions(profile) / frames
        unit, budget = BUDGETS[result["tier"]]
        divisor = {"frame": 1, "row": result["rows"], "item": result["submitted"],
                   "sprite": max(sprites, result["submitted"])}
        each = instructions / divisor[unit]
        cells.append(f"{each:,.0f} a {unit}".replace("a item", "an item") + over(each, budget))
    return cells


def over(value, budget):
    return " OVER" if value > budget else ""


def measure(program, sprites, workloads, folder):
    costs = count(program, sprites, workloads, folder)
    frames = max(3, min(100, 1_000_000 // sprites))
    times = run([program, str(sprites), str(frames), *workloads])
    for cost, forced_cost, tiered, forced in zip(costs[::2], costs[1::2], times[::2], times[1::2]):
        size = tiered["node_bytes"]
        yield [tiered["workload"], f"{sprites:,}", tiered["tier"], cost, f"{tiered['ms']:.3g}",
               forced_cost, f"{forced['ms']:.3g}", f"{tiered['ms'] / forced['ms']:.2g}",
               f"{size:.0f}{over(size, NODE_BYTES_BUDGET)}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the bench_tiers of a release build")
    parser.add_argument("--sprites", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--workloads", nargs="+", default=[], help="default: all")
    parser.add_argument("--profiles", help="a folder to keep callgrind's profiles in")
    options = parser.parse_args()

    headings = ["Workload", "Sprites", "Tier", "Instructions", "ms", "Forced Collect", "ms",
                "Time ratio", "Bytes a node"]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    exceeded = False
    with tempfile.TemporaryDirectory() as scratch:
        for sprites in options.sprites:
            for cells in measure(options.program, sprites, options.workloads,
                                 options.profiles or scratch):
                row = " | ".join(cells)
                exceeded |= "OVER" in row
                print("|", row, "|", flush=True)
    return 1 if exceeded else 0


if __name__ == "__main__":
    sys.exit(main())
