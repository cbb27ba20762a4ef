#!/usr/bin/env python3
"""Runs bench_gles on Assay and on llvmpipe in turn, and prints tables in Markdown."""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

FLAT = ["field", "swarm", "particles", "tiles", "ui"]
HEAVY = ["blur", "alu", "mesh"]
LOOPS = ["array-64", "array-256", "array-1024", "median", "bvh", "march", "mandelbrot", "noise",
         "bones"]
LOOKUPS = [f"lookup-{kind}" for kind in (
    "srgb", "rgba16f", "r11f", "rgb9e5", "rgb565", "r8", "shadow", "trilinear-srgb", "anisotropic",
    "cube", "cube-rgba16f", "3d")] + ["pbr"]
BLENDS = [f"blend-{kind}" for kind in ("srgb", "rgba16f", "rgb565", "r11f", "rgb10a2")]
BLENDS += ["resolve"]
GROUPS = [FLAT, HEAVY, LOOPS, LOOKUPS, BLENDS]
OF_PRIMITIVES = ["swarm", "particles", "ui", "mesh", "bones"]  # and field, out of view
WORKLOADS = [name for group in GROUPS for name in group]
STYLES = ["vertex-tint", "uniform-tint", "if-chain", "switch-premultiply", "flash-discard"]


class Bench:
    """The benchmark program of a build tree."""

    def __init__(self, options):
        self.options = options
        self.program = options.build / "bench/gles/bench_gles"
        drop_in = next(options.build.glob("lib*/**/assay/libEGL.so.1"), None)
        if not self.program.exists() or not drop_in:
            sys.exit(f"{options.build}: build the target bench_gles first")
        self.drivers = {
            "Assay": {"LD_LIBRARY_PATH": str(drop_in.parent.resolve())},
            "llvmpipe": {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"},
        }

    def cases(self):
        """Each chosen workload, with the styles that it comes in."""
        for workload in self.options.workloads:
            yield workload, self.options.styles if workload in FLAT else STYLES[:1]

    def run(self, driver, *words, threads=2, **variables):
        """The figures of one process."""
        environment = os.environ | self.drivers[driver] | variables
        environment |= {"ASSAY_THREADS": str(threads), "LP_NUM_THREADS": str(threads)}
        command = [self.program, "--seconds", str(self.options.seconds), *words]
        started = time.monotonic() * 1000
        done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
        figures = json.loads(done.stdout)
        if not figures["renderer"].startswith(driver):
            sys.exit(f"wanted {driver}, but the program ran on {figures['renderer']}")
        if self.options.processor_time:
            figures["frame_ms"] = figures["processor_ms"]
        return figures | {"start_ms": figures["first_frame_at_ms"] - started}

    def best(self, *runs):
        """The fastest of each of some runs, which take turns so that noise falls on all alike."""
        rounds = [[run() for run in runs] for _ in range(self.options.rounds)]
        return [min(tries, key=lambda figures: figures["frame_ms"]) for tries in zip(*rounds)]

    def first_frame(self, driver, *words, **variables):
        """The pixels of the first frame."""
        with tempfile.NamedTemporaryFile() as file:
            self.run(driver, *words, "--seconds", "0", "--out", file.name, **variables)
            return file.read()


def native_isas():
    """The values of ASSAY_ISA that this machine runs, the best last."""
    flags = Path("/proc/cpuinfo").read_text().split()
    needs = {"avx2": "avx2", "avx512": "avx512vl", "neon": "asimd"}
    return ["portable"] + [isa for isa, flag in needs.items() if flag in flags]


def row(*cells):
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def geometric_means(rows):
    """That of each column."""
    return [statistics.geometric_mean(column) for column in zip(*rows)]


def speed(bench):
    """Frame time and peak memory, beside llvmpipe's. With AVX-512, also the ratio on AVX2."""
    isas = [isa for isa in reversed(native_isas()) if isa != "portable"] or ["portable"]
    isas = bench.options.isas or isas
    ratio_names = [f"ratio, {isa}" for isa in isas]
    heading("workload", "style", "llvmpipe ms", "Assay ms", *ratio_names, "llvmpipe MiB",
            "Assay MiB")
    means, least = {}, {}
    for workload, styles in bench.cases():
        ratios = []
        for style in styles:
            scale = bench.options.scale
            words = (workload, "--style", style, "--zoom", str(scale),
                     "--load", str(scale ** 2 if workload in OF_PRIMITIVES else 1))
            theirs, *ours = bench.best(
                partial(bench.run, "llvmpipe", *words),
                *(partial(bench.run, "Assay", *words, ASSAY_ISA=isa) for isa in isas))
            ratios.append([theirs["frame_ms"] / figures["frame_ms"] for figures in ours])
            row(workload, style if workload in FLAT else "", f"{theirs['frame_ms']:.1f}",
                f"{ours[0]['frame_ms']:.1f}", *(f"{ratio:.2f}" for ratio in ratios[-1]),
                f"{theirs['peak_mib']:.0f}", f"{ours[0]['peak_mib']:.0f}")
        means[workload] = geometric_means(ratios)
        least[workload] = [min(column) for column in zip(*ratios)]
    heading("geometric mean", *ratio_names)
    for group in [[name] for name in FLAT] + GROUPS:
        if all(name in means for name in group):
            found = geometric_means(map(means.get, group))
            row(", ".join(group), *(f"{mean:.2f}" for mean in found))
    if all(name in least for name in FLAT):
        row("the first five, each in its worst style",
            *(f"{mean:.2f}" for mean in geometric_means(map(least.get, FLAT))))


def threads(bench):
    """What a second thread gains."""
    heading("workload", "1 thread ms", "2 threads ms", "ratio")
    for workload, _ in bench.cases():
        one, two = (figures["frame_ms"] for figures in bench.best(
            lambda: bench.run("Assay", workload, threads=1), lambda: bench.run("Assay", workload)))
        row(workload, f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}")


def growth(bench):
    """What ten times the work costs."""
    heading("workload", "ten times the", "time", "MiB before", "MiB after")
    for workload, _ in bench.cases():
        of_pixels = workload not in ("field", *OF_PRIMITIVES)
        more = ["--zoom", str(10 ** 0.5)] if of_pixels else ["--load", "10"]
        base, big = bench.best(lambda: bench.run("Assay", workload),
                               lambda: bench.run("Assay", workload, *more))
        row(workload, "pixels" if of_pixels else "primitives",
            f"{big['frame_ms'] / base['frame_ms']:.1f}x", f"{base['peak_mib']:.0f}",
            f"{big['peak_mib']:.0f}")


def start(bench):
    """The time from process start to the first 64x64 frame, with Mesa's shader cache warm."""
    heading("llvmpipe ms", "Assay ms", "share")
    tries = [[bench.run(driver, "start", "--seconds", "0")["start_ms"]
              for driver in ("llvmpipe", "Assay")] for _ in range(15)]
    theirs, ours = (statistics.median(times) for times in zip(*tries))
    row(f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}")


def agreement(bench):
    """How far the first frame is from llvmpipe's, so that both are known to do the same work."""
    heading("workload", "style", "pixels over 2", "pixels over 8")
    for workload, styles in bench.cases():
        for style in styles:
            a, b = (bench.first_frame(d, workload, "--style", style) for d in bench.drivers)
            bytewise = [abs(x - y) for x, y in zip(a, b)]
            deltas = list(map(max, *(bytewise[channel::4] for channel in range(4))))
            row(workload, style if workload in FLAT else "",
                *(f"{sum(delta > limit for delta in deltas) / len(deltas):.3%}" for limit in (2, 8)))


def hashes(bench):
    """One hash a workload, on each ISA of this machine, on 1 to 8 threads, and without fast paths."""
    settings = [{"ASSAY_ISA": isa} for isa in native_isas()] + [{"ASSAY_FAST_PATHS": "0"}]
    settings += [{"threads": count} for count in (1, 3, 8)]
    heading("workload", "style", "hash")
    for workload, styles in bench.cases():
        for style in styles:
            found = [hashlib.sha256(bench.first_frame("Assay", workload, "--style", style, **s))
                     .hexdigest()[:16] for s in settings]
            row(workload, style if workload in FLAT else "", found[0])
            if len(set(found)) > 1:
                sys.exit(f"the hashes differ: {list(zip(settings, found))}")


def main():
    tables = {table.__name__: table for table in (speed, threads, growth, start, agreement, hashes)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="\n".join(f"{name:10} {table.__doc__}" for name, table in tables.items()))
    parser.add_argument("table", nargs="?", choices=tables, default="speed")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--styles", nargs="+", choices=STYLES, default=STYLES)
    parser.add_argument("--seconds", type=float, default=0.5, help="of timed frames in a process")
    parser.add_argument("--rounds", type=int, default=3, help="processes for each figure")
    parser.add_argument("--isas", nargs="+", choices=native_isas(), help="for `speed`")
    parser.add_argument("--scale", type=float, default=1,
                        help="for `speed`: of the sides, with as many primitives a pixel")
    parser.add_argument("--processor-time", action="store_true",
                        help="time frames by the processor time of all threads, for a busy machine")
    options = parser.parse_args()
    tables[options.table](Bench(options))


if __name__ == "__main__":
    main()
