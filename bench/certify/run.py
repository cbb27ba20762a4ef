#!/usr/bin/env python3
"""Times `assay certify` on each renderer, as a whole process. Exits with 1 if one is over budget."""
import argparse
import resource
import statistics
import subprocess
import sys
import time

BUDGET_SECONDS = 3


def certify(assay, words):
    return subprocess.run([assay, "certify", *words], check=True, text=True, capture_output=True).stdout


def renderers(assay, modules):
    lines = certify(assay, [*modules, "--check", "draws"]).splitlines()
    return [line.split(maxsplit=1)[1].removesuffix("/draws") for line in lines if line.endswith("/draws")]


def processor_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def measure(assay, words):
    start, used = time.perf_counter(), processor_seconds()
    totals = certify(assay, words).splitlines()[-1]
    return time.perf_counter() - start, processor_seconds() - used, totals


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
            seconds, used = (statistics.median(run[column] for run in runs) for column in (0, 1))
            slowest = max(slowest, seconds)
            print(f"{name:16} {seconds:5.2f} s, {used:5.2f} s of processor time  {runs[0][2]}", flush=True)
    sys.exit(slowest >= BUDGET_SECONDS)


main()
