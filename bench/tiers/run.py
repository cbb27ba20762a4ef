#!/usr/bin/env python3
"""Measures what each tier costs, prints a table, and exits with 1 if a budget is exceeded.

Instructions are counted by callgrind, on AVX2. They are the engine's, from applying a frame's
changes to the end of submission: calls into the driver and the benchmark's own code are left out,
and the C library counts for whoever called it. Times include the driver, which runs no shader.
"""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile

# For each tier: what its instructions are divided by, and how many each of those may take.
BUDGETS = {
    "replay": ("frame", 30_000),
    "patch": ("row", 800),
    "select": ("item", 600),
    "collect": ("sprite", 300),
}
NODE_BYTES_BUDGET = 256
COUNTED_FRAMES = 2
DRIVER, ENGINE = "libassay-fakegl.so", "libassay.so"


def run(words):
    environment = dict(os.environ, ASSAY_ISA="avx2", LD_BIND_NOW="1")
    done = subprocess.run(words, env=environment, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return done.stdout


def engine_instructions(profile):
    """The engine's own instructions, plus all that its calls cost unless they go to the driver."""
    total, here, callee, in_call = 0, "", None, False
    for line in profile:
        if line.startswith("ob="):
            here = line
        elif line.startswith("cob="):
            callee = line
        elif line.startswith("calls="):
            in_call = True
        elif cost := re.match(r"\d+ (\d+)", line):
            target = callee or here
            if ENGINE in here and not (in_call and (DRIVER in target or ENGINE in target)):
                total += int(cost[1])
            callee, in_call = None, False
    return total


def count(program, workload, sprites, mode):
    with tempfile.NamedTemporaryFile("r") as profile:
        result = json.loads(run([
            "valgrind", "--tool=callgrind", "--instr-atstart=no", "--compress-strings=no",
            "--compress-pos=no", f"--callgrind-out-file={profile.name}",
            program, workload, str(sprites), mode, str(COUNTED_FRAMES)]))
        instructions = engine_instructions(profile) / COUNTED_FRAMES
    unit, budget = BUDGETS[result["tier"]]
    divisor = {"frame": 1, "row": result["rows"], "item": result["submitted"],
               "sprite": max(sprites, result["submitted"])}
    each = instructions / divisor[unit]
    return result["tier"], f"{each:,.0f} / {unit}" + (" OVER" if each > budget else "")


def time(program, workload, sprites, mode):
    frames = max(5, min(200, 3_000_000 // sprites))
    return json.loads(run([program, workload, str(sprites), mode, str(frames)]))


def measure(program, workload, sprites):
    tier, cost = count(program, workload, sprites, "auto")
    _, forced_cost = count(program, workload, sprites, "collect")
    tiered, forced = (time(program, workload, sprites, mode) for mode in ("auto", "collect"))
    size = f"{tiered['node_bytes']:.0f}" + (" OVER" if tiered["node_bytes"] > NODE_BYTES_BUDGET else "")
    return [workload, f"{sprites:,}", tier, cost, f"{tiered['ms']:.3g}", forced_cost,
            f"{forced['ms']:.3g}", f"{tiered['ms'] / forced['ms']:.2g}", size]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the bench_tiers of a release build")
    parser.add_argument("--sprites", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--workloads", nargs="+", help="default: all")
    options = parser.parse_args()

    headings = ["Workload", "Sprites", "Tier", "Instructions", "ms", "Forced Collect", "ms",
                "Time ratio", "Bytes a node"]
    print("|", " | ".join(headings), "|\n" + "|---" * len(headings) + "|")
    exceeded = False
    for workload in options.workloads or run([options.program]).split():
        for sprites in options.sprites:
            row = " | ".join(measure(options.program, workload, sprites))
            exceeded |= "OVER" in row
            print("|", row, "|", flush=True)
    return 1 if exceeded else 0


if __name__ == "__main__":
    sys.exit(main())
