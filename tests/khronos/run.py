#!/usr/bin/env python3
"""Runs an existing build of Khronos' VK-GL-CTS on Assay, against a list of what does not pass.

The exit status is 1 if a case is not as the list says, and 2 if the suites could not be run.
"""

import argparse
import hashlib
import os
import re
import sys
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path

import expected
from suite import SUITES, Program, Result, SuiteError, config_of, find_program

HERE = Path(__file__).resolve().parent
BUILD = HERE.parents[1] / "build"
BATCH_SIZE = 250
SAMPLE_STEP = 16
# These take seconds, and each case is about another call, so a sample has them whole.
QUICK_GROUPS = (".negative_api.", ".state_query.", ".implementation_limits.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev khronos", description=__doc__)
    add = parser.add_argument
    add("suites", metavar="DIR", type=Path, help="the build, with glcts somewhere below it")
    add("--sample", nargs="?", type=int, const=SAMPLE_STEP, default=1, metavar="N",
        help=f"run one case in N, always the same ones; in {SAMPLE_STEP} by default")
    add("--group", action="append", default=[], metavar="PATTERN",
        help="only this case or group, such as KHR-GLES3.shaders or '*.fbo'; may be repeated")
    add("--resume", action="store_true", help="keep the results of a run that was cut short")
    add("--update", action="store_true", help="write the results into the list")
    add("--profile", metavar="NAME",
        help="offer this profile; any case may then be unsupported, and none may fail")
    add("--jobs", "-j", type=int, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--timeout", type=float, default=600, metavar="SECONDS", help="for each case")
    add("--driver", type=Path, default=BUILD / "lib/assay", metavar="DIR",
        help="the drop-in libraries")
    add("--out", type=Path, default=BUILD / "khronos", metavar="DIR",
        help="for results.txt, and the logs of what went wrong")
    add("--list", type=Path, default=HERE / "not_passing.txt", metavar="FILE")
    options = parser.parse_args()
    if options.sample < 1 or options.jobs < 1:
        parser.error("--sample and --jobs count from 1")
    if options.update and options.profile:
        parser.error("the list is of the default profile, so --update cannot go with --profile")
    return options


def environment_for(options: argparse.Namespace) -> dict[str, str]:
    folders = [str(options.driver.resolve()), os.environ.get("LD_LIBRARY_PATH")]
    return dict(os.environ) | {
        "LD_LIBRARY_PATH": ":".join(filter(None, folders)),
        "ASSAY_PROFILE": options.profile or "",
        "ASSAY_THREADS": os.environ.get("ASSAY_THREADS", "1"),
    }


def may_hold(suite: str, pattern: str) -> bool:
    """Whether a pattern can match in a suite. The others need not be built."""
    start = re.split(r"[*?[]", pattern)[0]
    return suite.startswith(start) or start.startswith(suite)


def is_in(case: str, pattern: str) -> bool:
    return fnmatchcase(case, pattern) or fnmatchcase(case, pattern + ".*")


def choose(cases: list[str], options: argparse.Namespace) -> list[str]:
    for pattern in options.group:
        if not any(is_in(case, pattern) for case in cases):
            raise SuiteError(f"--group {pattern} matches no case")
    chosen = [case for case in cases
              if (not options.group or any(is_in(case, pattern) for pattern in options.group))
              and (zlib.crc32(case.encode()) % options.sample == 0
                   or any(group in case for group in QUICK_GROUPS))]
    if not chosen:
        raise SuiteError("the sample has no case of these groups")
    return chosen


def batches(cases: list[str], programs: dict[str, Program]) -> Iterator[tuple[Program, list[str]]]:
    for suite, program in programs.items():
        for _, alike in groupby((case for case in cases if case.startswith(suite)), config_of):
            run = list(alike)
            for first in range(0, len(run), BATCH_SIZE):
                yield program, run[first:first + BATCH_SIZE]


class Journal:
    """The results so far, saved as they come, under a line that says which driver gave them."""

    def __init__(self, options: argparse.Namespace) -> None:
        library = options.driver.resolve().parent / "libassay-fakegl.so"
        digest = hashlib.sha256(library.read_bytes()).hexdigest()[:16]
        title = f"# driver {digest}, profile {options.profile or 'default'}\n"
        self.path: Path = options.out / "results.txt"
        self.statuses: dict[str, str] = {}
        if options.resume and self.path.exists():
            lines = self.path.read_text().splitlines(keepends=True)
            if lines[:1] != [title]:
                raise SuiteError(f"{self.path} is of another build or profile; leave out --resume")
            whole = [line for line in lines[1:] if line.endswith("\n")]
            self.statuses = {line.split()[1]: line.split()[0] for line in whole}
            title += "".join(whole)
        else:
            for log in options.out.glob("batch-*.qpa"):
                log.unlink()
        self.path.write_text(title)

    def add(self, results: list[Result]) -> None:
        with self.path.open("a") as file:
            file.writelines(f"{it.status} {it.case} {it.details}\n" for it in results)
        self.statuses |= {it.case: it.status for it in results}


class Run:
    """Runs cases, and holds each result against the list."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.listed = expected.read(options.list)
        self.journal = Journal(options)
        self.lock = threading.Lock()

    def is_surprise(self, case: str) -> bool:
        status = self.journal.statuses[case]
        if self.options.profile:
            return status not in ("Pass", "NotSupported")
        return status != expected.status_of(self.listed, case)

    def run_batch(self, program: Program, cases: list[str]) -> None:
        stem = self.options.out.resolve() / f"batch-{zlib.crc32(cases[0].encode()):08x}"
        for results, log in program.run(cases, stem):
            with self.lock:
                self.journal.add(results)
            if not any(self.is_surprise(result.case) for result in results):
                log.unlink()

    def run_all(self, cases: list[str], programs: dict[str, Program]) -> None:
        left = [case for case in cases if case not in self.journal.statuses]
        pool = ThreadPoolExecutor(self.options.jobs)
        try:
            jobs = [pool.submit(self.run_batch, *batch) for batch in batches(left, programs)]
            for count, job in enumerate(as_completed(jobs), 1):
                job.result()
                if sys.stderr.isatty():
                    print(f"{count} of {len(jobs)} batches", end="\r", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)

    def report(self, cases: list[str]) -> int:
        """Prints the surprises and the totals. Returns how many surprises there are."""
        statuses = self.journal.statuses
        surprises = [case for case in cases if self.is_surprise(case)]
        for case in surprises:
            print(f"{statuses[case]}, not {expected.status_of(self.listed, case)}: {case}")
        for suite in SUITES:
            tally = Counter(statuses[case] for case in cases if case.startswith(suite))
            if tally:
                counts = ", ".join(f"{count} {status}" for status, count in tally.most_common())
                print(f"{suite}: {tally.total()} cases: {counts}")
        print(f"{len(surprises)} not as expected; the details are in {self.options.out}")
        return len(surprises)


def main(options: argparse.Namespace) -> int:
    options.out.mkdir(parents=True, exist_ok=True)
    programs = {
        suite: Program(find_program(options.suites, suite), environment_for(options),
                       options.timeout)
        for suite in SUITES
        if not options.group or any(may_hold(suite, pattern) for pattern in options.group)}
    every_case = [case for suite, program in programs.items()
                  for case in program.list_cases(suite, options.out.resolve() / "listing.qpa")]
    cases = choose(every_case, options)
    run = Run(options)
    run.run_all(cases, programs)
    surprises = run.report(cases)
    if not options.update:
        return 1 if surprises else 0
    statuses = {case: expected.status_of(run.listed, case) for case in every_case}
    expected.write(options.list, run.listed,
                   statuses | {case: run.journal.statuses[case] for case in cases})
    print(f"wrote {options.list}")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(parse_options()))
    except (SuiteError, OSError) as error:
        print(f"khronos: {error}", file=sys.stderr)
        sys.exit(2)
