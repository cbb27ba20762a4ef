"""Drives the programs of a VK-GL-CTS build: lists their cases, runs some, and reads the logs."""

import os
import re
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Each suite, with the programs that may hold it.
SUITES = {
    "dEQP-GLES2.functional": ["deqp-gles2", "glcts"],
    "dEQP-GLES3.functional": ["deqp-gles3", "glcts"],
    "KHR-GLES2": ["glcts"],
    "KHR-GLES3": ["glcts"],
}
SURFACE = ["--deqp-surface-type=pbuffer", "--deqp-surface-width=256", "--deqp-surface-height=256"]

# Khronos counts a warning as a pass, and some of them judge wall-clock times.
WARNINGS = {"QualityWarning", "CompatibilityWarning"}


class SuiteError(Exception):
    """The suite cannot be run as asked, so there is no verdict."""


@dataclass(frozen=True)
class Result:
    """How a case ended: in the suite's own word, or "Crash" or "Timeout"."""

    case: str
    status: str
    details: str


def config_of(case: str) -> str:
    """The EGL configuration that a case runs with."""
    return "rgba8888d24s8ms4" if ".functional.multisample." in case else "rgba8888d24s8ms0"


def find_program(build: Path, suite: str) -> Path:
    for name in SUITES[suite]:
        for path in sorted(build.rglob(name)):
            if path.is_file() and os.access(path, os.X_OK):
                return path.resolve()
    raise SuiteError(f"{build}: no {' or '.join(SUITES[suite])} there, which {suite} needs")


def read_log(text: str, unfinished: str) -> list[Result]:
    """The results in a log. A case that began and did not end gets the status `unfinished`."""
    results = []
    for entry in text.split("\n#beginTestCaseResult ")[1:]:
        case = entry.split(maxsplit=1)[0]
        verdict = re.search(r'<Result StatusCode="(\w+)"(?:>(.*?)</Result>)?', entry, re.DOTALL)
        if verdict and "\n#endTestCaseResult" in entry:
            status = "Pass" if verdict[1] in WARNINGS else verdict[1]
            results.append(Result(case, status, " ".join((verdict[2] or "").split())))
        else:
            results.append(Result(case, unfinished, ""))
    return results


@dataclass(frozen=True)
class Program:
    """One of the suites' programs, and how it is started."""

    path: Path
    environment: dict[str, str]
    timeout: float

    def start(self, log: Path, config: str, *options: str) -> "subprocess.Popen[str]":
        """It finds its data in its own folder."""
        command = [str(self.path), *SURFACE, f"--deqp-gl-config-name={config}",
                   f"--deqp-log-filename={log}", "--deqp-log-images=disable", *options]
        return subprocess.Popen(command, cwd=self.path.parent, env=self.environment, text=True,
                                errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def list_cases(self, suite: str, log: Path) -> list[str]:
        options = ["--deqp-runmode=stdout-caselist", f"--deqp-case={suite}.*"]
        with self.start(log, config_of(suite), *options) as process:
            output = process.communicate()[0]
        log.unlink(missing_ok=True)
        cases = re.findall(r"^TEST: (\S+)$", output, re.MULTILINE)
        if process.returncode != 0 or not cases:
            raise SuiteError(f"{self.path} cannot list {suite}: {output[-1000:].strip()}")
        return cases

    def follow(self, process: "subprocess.Popen[str]") -> tuple[str, bool]:
        """Waits for the end, or kills it after a silence. Gives its last words, and which."""
        has_hung = threading.Event()

        def give_up() -> None:
            has_hung.set()
            process.kill()

        assert process.stdout
        last_words = ""
        while True:
            watchdog = threading.Timer(self.timeout, give_up)
            watchdog.start()
            line = process.stdout.readline()
            if not line:
                process.wait()
            watchdog.cancel()
            if not line:
                return last_words, has_hung.is_set()
            last_words = line.strip() or last_words

    def run_once(self, cases: list[str], log: Path) -> list[Result]:
        """Runs cases of one configuration until they are done or the program dies."""
        listing = log.with_suffix(".cases")
        listing.write_text("".join(f"{case}\n" for case in cases))
        log.write_text("")
        with self.start(log, config_of(cases[0]), f"--deqp-caselist-file={listing}") as process:
            last_words, has_hung = self.follow(process)
        listing.unlink()

        text = log.read_text(errors="replace")
        death = "Timeout" if has_hung else "Crash"
        results = read_log(text, death)
        if not {result.case for result in results} & set(cases):
            raise SuiteError(f"{self.path} did not start {cases[0]}: {last_words}")
        renderer = re.search(r'^#sessionInfo renderer "(.*)"$', text, re.MULTILINE)
        if not renderer or not renderer[1].startswith("Assay"):
            name = renderer[1] if renderer else "not given"
            raise SuiteError(f"{log}: GL_RENDERER is {name}, so this was no run on Assay")
        if process.returncode < 0:  # Also between cases, or as it exits.
            results[-1] = Result(results[-1].case, death, f"signal {-process.returncode}")
        return results

    def run(self, cases: list[str], log_stem: Path) -> Iterator[tuple[list[Result], Path]]:
        """Runs them all, going on after a crash. Gives the results of each start, with its log."""
        while cases:
            log = Path(f"{log_stem}-{len(cases)}.qpa")
            results = self.run_once(cases, log)
            done = {result.case for result in results}
            cases = [case for case in cases if case not in done]
            yield results, log
