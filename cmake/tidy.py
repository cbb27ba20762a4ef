#!/usr/bin/env python3
"""Runs clang-tidy in parallel: tidy.py BUILD [FILE...]; no FILE means all."""

import concurrent.futures
import json
import os
import pathlib
import re
import subprocess
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
KERNEL = re.compile(r"(.*)/kernels/(.*\.kernel)\.\w+\.c")


def written_source(compiled: pathlib.Path, build: pathlib.Path) -> pathlib.Path | None:
    """The file in the repository that a compiled file stands for; None for generated code."""
    if not compiled.is_relative_to(build):
        return compiled
    kernel = KERNEL.fullmatch(str(compiled.relative_to(build)))
    return ROOT / kernel[1] / f"{kernel[2]}.c" if kernel else None


def main() -> int:
    build = pathlib.Path(sys.argv[1]).resolve()
    wanted = {pathlib.Path(word).resolve() for word in sys.argv[2:]}

    # One command per file: a source that several targets build is checked once.
    entries = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = written_source(pathlib.Path(entry["file"]), build)
        if source and (not wanted or source in wanted):
            entries.setdefault(entry["file"], entry)
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(entries.values())))

    def check(file: str) -> subprocess.CompletedProcess[str]:
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
                   "--extra-arg=-Wno-unknown-warning-option", "-p", database, file]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [result for result in pool.map(check, entries) if result.returncode != 0]
    for failure in failures:
        print(failure.stdout or failure.stderr)
    print(f"clang-tidy: {len(entries)} files, {len(failures)} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
