#!/usr/bin/env python3
"""Times `assay certify` on each renderer, as a whole process. Exits with 1 if one is over budget."""
import argparse
import statistics
import subprocess
import sys
import time

BUDGET_SECONDS = 2


def certify(assay, words):
    return subprocess.run([assay, "certify", *words], check=True, text=True, capture_output=True).stdout


def renderers(assay, modules):
    lines = certify(assay, [*modules, "--check", "draws"]).splitlines()
    return [line.split(maxsplit=1)[1].removesuffix("/draws") for line in lines if line.endswith("/draws")]


def measure(assay, words):
    start = time.perf_counter()
    totals = certify(assay, words).splitlines()[-1]
    return time.perf_counter() - start, totals


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assay", help="the command, such as build/bin/assay")
    parser.add_argument("modules", nargs="*", help="modules to time besides the built-in renderers")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many is printed")
    given = parser.parse_args()
    slowest = 0
    for modules in [[], *([module] for module in given.modules)]:
        for name in renderers(given.assay, modules):
            runs = [measure(given.assay, [*modules, "--renderer", name]) for _ in range(given.runs)]
            seconds = statistics.median(seconds for seconds, _ in runs)
            slowest = max(slowest, seconds)
            print(f"{name:16} {seconds:5.2f} s  {runs[0][1]}", flush=True)
    sys.exit(slowest >= BUDGET_SECONDS)


main()
