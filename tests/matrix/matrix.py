#!/usr/bin/env python3
"""The determinism matrix: every build, on every setting, must give the stored pixels.

A build runs raster_hash and the tests of generated code once. Then, on each setting, it checks the
golden scenes and hashes the first frame of each benchmark workload.
"""

import argparse
import hashlib
import itertools
import json
import os
import platform
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HASHES = HERE / "workloads.json"

sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "bench/gles"))
from compare import FLAT, HEAVY, STYLES, native_isas  # noqa: E402

COMPILERS = {
    "gcc": ["-DCMAKE_C_COMPILER=gcc", "-DCMAKE_CXX_COMPILER=g++"],
    "clang": ["-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"],
    "arm64": [f"-DCMAKE_TOOLCHAIN_FILE={HERE}/arm64.cmake"],
}
BUILDS = [f"{compiler}-{level}" for compiler in COMPILERS for level in ("O0", "O3")]
# With the main build, which is gcc -O3, these have both compilers at both levels, and NEON.
USUAL_BUILDS = ["gcc-O0", "clang-O0", "clang-O3", "arm64-O3"]
SHADER_TESTS = ["raster_shader_equivalence_test", "raster_shader_generated_test"]
THREAD_COUNTS = [2, 5, 8, 1, 3, 6, 4, 7]

# The workloads shrink, so that an emulator gets through them: in size, and some in primitives.
ZOOM = "0.25"
LOADS = {"swarm": "0.02", "particles": "0.0625", "ui": "0.0625", "mesh": "0.0625"}


class Setting(NamedTuple):
    """What a user may choose at run time."""
    isa: str
    threads: int
    fast_paths: bool

    def variables(self):
        return {"ASSAY_ISA": self.isa, "ASSAY_THREADS": str(self.threads),
                "ASSAY_FAST_PATHS": str(int(self.fast_paths))}


class Failure(Exception):
    """A program failed, or gave other pixels."""


def run(command, **variables):
    """The output of a command that must succeed."""
    done = subprocess.run(command, env=os.environ | variables, cwd=ROOT, text=True, check=False,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))}: exit status {done.returncode}\n{done.stdout}")
    return done.stdout


class Build(NamedTuple):
    """A build tree, and how to run its programs."""
    name: str
    folder: Path
    product: Path  # holds bin/ and lib/
    isas: list
    emulator: tuple = ()

    def check_rasterizer(self):
        run([*self.emulator, self.folder / "tests/raster/rig/raster_hash"])
        return "pinned hash"

    def check_shaders(self):
        for test in SHADER_TESTS:
            run([*self.emulator, self.folder / "tests/raster/shader" / test])
        return "interpreted and generated"

    def check_goldens(self, setting):
        report = self.folder / "matrix-report" / "-".join(map(str, setting))
        output = run([*self.emulator, self.product / "bin/assay", "check", "golden/scenes",
                      "--jobs", "1", "--report", report], **setting.variables())
        return output.splitlines()[-1]

    def hash_workload(self, case, setting):
        workload, _, style = case.partition(" ")
        drop_ins = next(self.product.glob("lib*/**/assay/libEGL.so.1")).parent
        with tempfile.NamedTemporaryFile() as frame:
            output = run([*self.emulator, self.folder / "bench/gles/bench_gles", workload,
                          "--style", style or STYLES[0], "--zoom", ZOOM, "--seconds", "0",
                          "--load", LOADS.get(workload, "1"), "--out", frame.name],
                         LD_LIBRARY_PATH=str(drop_ins), **setting.variables())
            if '"renderer": "Assay' not in output:
                raise Failure(f"{case} ran on another driver: {output}")
            return hashlib.sha256(frame.read()).hexdigest()[:16]

    def hash_workloads(self, setting):
        cases = [f"{workload} {style}" for workload in FLAT for style in STYLES] + HEAVY
        return {case: self.hash_workload(case, setting) for case in cases}

    def check_workloads(self, setting):
        stored, found = json.loads(HASHES.read_text()), self.hash_workloads(setting)
        wrong = [case for case in stored | found if stored.get(case) != found.get(case)]
        if wrong:
            raise Failure(f"other pixels than {HASHES.name} has: {', '.join(wrong)}")
        return f"{len(found)} hashes"


def make_build(name, matrix_folder):
    """Configures and builds one of BUILDS."""
    compiler, level = name.split("-")
    folder, sysroot = matrix_folder / name, matrix_folder / "sysroot"
    options = [*COMPILERS[compiler], "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_C_FLAGS=-{level}"]
    isas, emulator = native_isas(), ()
    print(f"building {name}", flush=True)
    if compiler == "arm64":
        isas, emulator = ["portable", "neon"], ("qemu-aarch64", "-L", sysroot)
        run([HERE / "sysroot.sh", sysroot])
        options.append(f"-DCMAKE_SYSROOT={sysroot}")
    run(["cmake", "-S", HERE / "programs", "-B", folder, "-G", "Ninja", *options])
    run(["cmake", "--build", folder, "--target", "assay", "bench_gles", "raster_hash",
         *SHADER_TESTS])
    return Build(name, folder, folder / "assay", isas, emulator)


def checks_of(build, thread_counts):
    """Each instruction set, then the best again without fast paths. Thread counts take turns."""
    yield "raster_hash", build.check_rasterizer
    yield "random shaders", build.check_shaders
    for isa, fast_paths in [(isa, True) for isa in build.isas] + [(build.isas[-1], False)]:
        setting = Setting(isa, next(thread_counts), fast_paths)
        label = f"{isa}, {setting.threads} threads, fast paths {'on' if fast_paths else 'off'}"
        yield f"goldens    {label}", partial(build.check_goldens, setting)
        yield f"workloads  {label}", partial(build.check_workloads, setting)


def attempt(labelled):
    label, check = labelled
    try:
        return True, f"ok    {label}: {check()}"
    except Failure as failure:
        return False, f"FAIL  {label}: {failure}"


def check_build(build, thread_counts):
    passed = True
    print(f"== {build.name}", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for succeeded, line in pool.map(attempt, checks_of(build, thread_counts)):
            print(line, flush=True)
            passed &= succeeded
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("builds", nargs="*", metavar="BUILD",
                        help=f"main, or any of {' '.join(BUILDS)}; "
                             f"by default main {' '.join(USUAL_BUILDS)}")
    parser.add_argument("--update", action="store_true",
                        help=f"rewrite {HASHES.name} from the main build, and check nothing")
    parser.add_argument("--main", type=Path, default=ROOT / "build", help="the main build tree")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-matrix",
                        help="where the other builds go")
    options = parser.parse_args()
    names = options.builds or ["main", *USUAL_BUILDS]
    for name in set(names) - {"main", *BUILDS}:
        parser.error(f"there is no build '{name}'")
    if not options.builds and platform.machine() == "aarch64":
        names = [name for name in names if not name.startswith("arm64")]

    main_build = Build("main", options.main.resolve(), options.main.resolve(), native_isas())
    if options.update:
        hashes = main_build.hash_workloads(Setting("portable", 1, False))
        HASHES.write_text(json.dumps(hashes, indent=2) + "\n")
        return True
    turns = itertools.cycle(THREAD_COUNTS)
    builds = (main_build if name == "main"
              else make_build(name, options.folder.resolve()) for name in names)
    return all([check_build(build, turns) for build in builds])


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except Failure as failure:
        sys.exit(str(failure))
