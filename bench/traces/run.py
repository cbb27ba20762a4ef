#!/usr/bin/env python3
"""Records traces of real programs, and replays them on Assay and on llvmpipe in turn.

It needs Debian's chromium, glmark2-es2-x11, mpv, love and xvfb, and npm. The traces are recorded
once into --folder, and are no part of the repository.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(__file__).resolve().parent / "programs"
PACKAGES = ["three@0.188.0", "pixi.js@8.23.0"]
FRAMES = 8
WARM_FRAMES = 3  # compile shaders and upload textures, and are not timed
GLMARK2_SCENES = {"refract": "refract", "jellyfish": "jellyfish", "shadow": "shadow",
                  "desktop": "desktop:effect=blur", "terrain": "terrain"}


class Cost(NamedTuple):
    """What a replay took."""
    frame_ms: float
    peak_mib: float


def browser(folder: Path, page: str) -> list[str]:
    """Chromium draws WebGL through ANGLE on the system's EGL. It is kept off the network."""
    return ["--frame-end", "readback", "--", "chromium", "--headless", "--no-sandbox",
            f"--user-data-dir={folder}/profile", "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND", "--allow-file-access-from-files",
            "--enable-gpu", "--ignore-gpu-blocklist", "--disable-gpu-compositing",
            "--disable-gpu-watchdog", "--use-gl=angle", "--use-angle=gles-egl",
            "--virtual-time-budget=10000", "--dump-dom", (folder / page).as_uri()]


def commands(folder: Path) -> dict[str, list[str]]:
    """The words after `assay run`, for each trace."""
    counted = ["--frames", str(FRAMES)]
    clocked = [*counted, "--fixed-time", "60", "--"]
    return {
        "three": browser(folder, "three.html"),
        "pixi": browser(folder, "pixi.html"),
        "love": [*clocked, "env", "LOVE_GRAPHICS_USE_OPENGLES=1", "SDL_VIDEODRIVER=offscreen",
                 "ALSOFT_DRIVERS=null", "love", str(folder / "love")],
        "mpv": [*counted, "--", "mpv", "--no-config", "--really-quiet", "--untimed", "--vo=gpu",
                "--gpu-context=x11egl", "--opengl-es=yes", "--gpu-sw", "--profile=gpu-hq",
                "--geometry=1280x720", "av://lavfi:testsrc2=size=640x360,format=yuv420p"],
    } | {f"glmark2-{name}": [*clocked, "glmark2-es2", "--size", "1280x720", "--benchmark", scene]
         for name, scene in GLMARK2_SCENES.items()}


def record(build: Path, folder: Path, name: str) -> Path:
    """The trace of a program. What the run finds wrong with the program does not matter here."""
    out = folder / "runs" / name
    if not (out / f"frame-{FRAMES - 1:04}.png").exists():
        shutil.copytree(PROGRAMS, folder, dirs_exist_ok=True)
        if not (folder / "node_modules").exists():
            subprocess.run(["npm", "install", "--prefix", folder, *PACKAGES], check=True)
        done = subprocess.run(
            ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24", build / "bin/assay", "run",
             "--out", out, "--timeout", "60", *commands(folder)[name]],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        if not (out / f"frame-{FRAMES - 1:04}.png").exists():
            sys.exit(f"{name} did not draw {FRAMES} frames:\n{done.stdout}")
    return out / "run.trace"


def replay(options: argparse.Namespace, trace: Path, *words: str) -> Cost:
    """The median frame by the clock, or the least by processor time, as bench_gles has them."""
    threads = str(options.threads)
    variables = {"ASSAY_THREADS": threads, "LP_NUM_THREADS": threads,
                 "LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
    with subprocess.Popen([options.build / "bench/traces/bench_traces", trace, *words],
                          env=os.environ | variables, stdout=subprocess.PIPE) as process:
        frames = [json.loads(line) for line in process.stdout or []]
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{trace} does not replay")
    key = "processor_ms" if options.processor_time else "elapsed_ms"
    ends = [float(frame[key]) for frame in frames[WARM_FRAMES - 1:FRAMES]]
    times = [end - start for start, end in zip(ends, ends[1:])]
    return Cost(min(times) if options.processor_time else statistics.median(times),
                usage.ru_maxrss / 1024)


def compare(options: argparse.Namespace, trace: Path) -> tuple[Cost, Cost]:
    """llvmpipe's cost and Assay's. Only Assay's includes reading the trace."""
    rounds = [(replay(options, trace, "system"), replay(options, trace))
              for _ in range(options.rounds)]
    both, ours = (min(tries) for tries in zip(*rounds))
    return Cost(both.frame_ms - ours.frame_ms, both.peak_mib - ours.peak_mib), ours


def main() -> None:
    names = list(commands(Path.cwd()))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traces", nargs="+", choices=names, default=names)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build tree")
    parser.add_argument("--folder", type=Path, help="for the traces; by default BUILD/traces")
    parser.add_argument("--rounds", type=int, default=3, help="processes for each figure")
    parser.add_argument("--threads", type=int, default=2, help="of each driver")
    parser.add_argument("--processor-time", action="store_true",
                        help="time frames by the processor time of all threads, for a busy machine")
    options = parser.parse_args()
    folder = (options.folder or options.build / "traces").resolve()

    print("| trace | llvmpipe ms | Assay ms | ratio | llvmpipe MiB | Assay MiB |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios = []
    for name in options.traces:
        theirs, ours = compare(options, record(options.build, folder, name))
        ratios.append(theirs.frame_ms / ours.frame_ms)
        print(f"| {name} | {theirs.frame_ms:.1f} | {ours.frame_ms:.1f} | {ratios[-1]:.2f} "
              f"| {theirs.peak_mib:.0f} | {ours.peak_mib:.0f} |", flush=True)
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.2f} | | |")


if __name__ == "__main__":
    main()
