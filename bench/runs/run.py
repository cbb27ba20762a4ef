#!/usr/bin/env python3
"""What `assay run` costs over the bare driver, in processor time, as a table in Markdown."""

import argparse
import os
import resource
import subprocess
import tempfile
from pathlib import Path

WORKLOADS = ["pbr", "bones", "march", "mandelbrot", "median", "blend-srgb", "lookup-cube-rgba16f",
             "ui", "field", "stream"]


def program(build: Path, workload: str, frames: int) -> list[str]:
    """The command that draws so many frames of a workload. "stream-flush" flushes by hand."""
    if workload.startswith("stream"):
        return [str(build / "bench/runs/bench_stream"), str(frames), *workload.split("-")[1:]]
    return [str(build / "bench/gles/bench_gles"), workload, "--frames", str(frames)]


def processor_seconds(command: list[str], **variables: str) -> float:
    """Of a command and all its processes and threads, in the kernel too."""
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = so_far()
    subprocess.run(command, env={"ASSAY_THREADS": "2", **os.environ, **variables},
                   stdout=subprocess.DEVNULL, check=True)
    return so_far() - before


def measure(build: Path, workload: str, frames: int, rounds: int) -> list[float]:
    """The least time of the bare driver and of each way to record, which take turns."""
    drawing = program(build, workload, frames)
    drop_ins = str(next(build.glob("lib*/**/assay/libEGL.so.1")).parent)
    with tempfile.TemporaryDirectory() as scratch:
        def recorded(number: int, *options: str) -> float:
            return processor_seconds([str(build / "bin/assay"), "run", "--out",
                                      f"{scratch}/{number}", *options, "--", *drawing])

        goldens = ["--golden", f"{scratch}/goldens"]
        recorded(0, *goldens, "--update")
        times = [[processor_seconds(drawing, LD_LIBRARY_PATH=drop_ins), recorded(1),
                  recorded(2, "--keep", "last"), recorded(3, *goldens)] for _ in range(rounds)]
    return [min(column) for column in zip(*times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=WORKLOADS)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    print("| Workload | Bare, ms a frame | Every frame saved | `--keep last` | Goldens that pass |")
    print("|---|--:|--:|--:|--:|")
    for workload in options.workloads:
        bare, *others = measure(options.build.resolve(), workload, options.frames, options.rounds)
        ratios = " | ".join(f"{seconds / bare:.2f}" for seconds in others)
        print(f"| {workload} | {1000 * bare / options.frames:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
