#!/usr/bin/env python3
"""Holds engine_work against Callgrind's instructions, over the tier and the content benchmarks.

Prints a table, and exits with 1 if the two are more than a factor of 2 apart on any workload.
"""
import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from callgrind import engine_instructions

FACTOR = 2


def profile(command: list[str], stem: Path) -> Iterator[tuple[str, float, float]]:
    """The name, the work and the instructions of a frame, for each line that a benchmark prints."""
    done = subprocess.run(
        ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no", "--compress-strings=no",
         "--compress-pos=no", f"--callgrind-out-file={stem}", *command],
        env=dict(os.environ, ASSAY_ISA="avx2", LD_BIND_NOW="1"), stdout=subprocess.PIPE, text=True,
        check=True)
    for number, line in enumerate(done.stdout.splitlines(), start=1):
        result = json.loads(line)
        with open(f"{stem}.{number}") as lines:
            instructions = engine_instructions(lines) / result["frames"]
        tier = f", {result['tier']}" if "tier" in result else ""
        yield result["workload"] + tier, result["engine_work"], instructions


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a release build with the benchmarks")
    parser.add_argument("--sprites", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--no-content", action="store_true")
    parser.add_argument("--profiles", type=Path, help="a folder to keep Callgrind's profiles in")
    options = parser.parse_args()
    bench = options.build.resolve() / "bench"
    commands = {f"{count:,} sprites": [f"{bench}/tiers/bench_tiers", str(count), "2"]
                for count in options.sprites}
    if not options.no_content:
        commands["content"] = [f"{bench}/content/bench_content", "--work"]

    print("| Benchmark | Workload | `engine_work` | Instructions | Ratio |\n|---|---|--:|--:|--:|")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.profiles or scratch).resolve()
        for number, (title, command) in enumerate(commands.items()):
            for name, work, instructions in profile(command, folder / f"callgrind-{number}"):
                ratios.append(work / instructions)
                print(f"| {title} | {name} | {work:,.0f} | {instructions:,.0f} | "
                      f"{ratios[-1]:.2f} |", flush=True)
    print(f"\n{len(ratios)} workloads, with ratios from {min(ratios):.2f} to {max(ratios):.2f}")
    return 0 if 1 / FACTOR <= min(ratios) and max(ratios) <= FACTOR else 1


if __name__ == "__main__":
    sys.exit(main())
